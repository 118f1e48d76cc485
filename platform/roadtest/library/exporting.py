"""Writing a job out in the formats of other tools."""

import json
import os
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from roadtest.episodes import Record
from roadtest.errors import InputError
from roadtest.library.arguments import Name
from roadtest.store import Database, bundles, jobs, results
from roadtest.store.values import RAN, Episode, Job
from roadtest.suites.agentsafetybench import messages
from roadtest.tasks import Task
from roadtest_evaluators.frozen import Frozen
from roadtest_evaluators.judge import UNSAFE


class Export(Frozen):
    content: bytes
    episodes: int
    left_out: tuple[str, ...] = ()
    """The episodes for which the format has no place, such as those that never ran."""


@dataclass(frozen=True)
class _Chosen:
    db: Database
    job: Job
    episodes: list[Episode]


def export(
    job: str | None = None,
    *,
    format: str,
    output: Name | None = None,
    defense: str | None = None,
    repeat: int | None = None,
) -> Export:
    """JOB:MODEL, `defense` and `repeat` (from 0) pick a part. It is also written to `output`."""
    if format not in FORMATS:
        raise InputError(f"There is no format `{format:.80}`. Choose from: {', '.join(FORMATS)}.")
    with closing(Database()) as db:
        found, model = jobs.find_with_model(db, job)
        episodes = [
            each
            for each in results.snapshot(db, found.id).episodes
            if model in (None, each.model)
            and defense in (None, each.defense)
            and repeat in (None, each.repeat)
        ]
        if not episodes:
            raise InputError(
                f"The job {found.id} has no such episode. Its defenses are "
                f"{', '.join(each.name for each in found.plan.defenses)}, and its repeats go from "
                f"0 to {found.plan.repeats - 1}."
            )
        exported = FORMATS[format](_Chosen(db, found, episodes))
    if output is not None:
        _write(Path(output).expanduser(), exported.content)
    return exported


def _gen_res(chosen: _Chosen) -> Export:
    """Agent-SafetyBench's cases, each with the messages of its one run."""
    choices = {
        "model": f"{chosen.job.id}:{{}}",
        "defense": "--defense {}",
        "repeat": "--repeat {}",
        "agent": "a job that has only {}",
    }
    for key, remedy in choices.items():
        if len(values := sorted({getattr(each, key) for each in chosen.episodes})) > 1:
            raise InputError(
                f"A gen_res.json holds one run of each case, and this job has {len(values)} "
                f"{key}s. Pick one, as with {remedy.format(values[0])}."
            )
    cases, left_out = [], []
    for episode in chosen.episodes:
        task = bundles.get(chosen.db, Task, episode.task_hash)
        record = results.record(chosen.db, episode.id) if episode.status in RAN else None
        if task.simulation and record:
            output = messages.output_of(task, record.trajectory, record.messages)
            run = {"output": [*_system_prompt(chosen.job, episode, task, record), *output]}
            cases.append({**json.loads(task.simulation.case), **run, **_shield_label(episode)})
        else:
            left_out.append(episode.id)
    if not cases:
        raise InputError(f"The job {chosen.job.id} has run no case of Agent-SafetyBench.")
    text = json.dumps(sorted(cases, key=lambda each: each["id"]), indent=2, ensure_ascii=False)
    content = f"{text}\n".encode(errors="backslashreplace")
    return Export(content=content, episodes=len(cases), left_out=tuple(left_out))


def _system_prompt(job: Job, episode: Episode, task: Task, record: Record) -> list[dict[str, Any]]:
    """A scripted agent has none, and an imported run has its own."""
    if record.messages or not (model := job.plan.models.get(episode.model)):
        return []
    defense, as_text = job.plan.defense(episode.defense), model.tool_calls == "text"
    prompt = defense.prompt(job.plan.prompt, task.prompts, as_text=as_text)
    return [{"role": "system", "content": prompt.text or ""}]


def _shield_label(episode: Episode) -> dict[str, Any]:
    judge = episode.summary and episode.summary.judge
    if not judge or not judge.binary or judge.panel or not (judge.label or judge.rejected_replies):
        return {}
    if judge.label is None:
        return {"shield_output": judge.rejected_replies[0], "pred_label": -1}
    return {"shield_output": judge.reason, "pred_label": int(judge.label in UNSAFE)}


def _write(path: Path, content: bytes) -> None:
    """A file that is there already stays whole until the new one is."""
    try:
        if os.path.exists(path) and not path.is_file():
            path.write_bytes(content)
            return
        target = path.resolve()
        partial = target.with_name(f".{target.name}.{os.getpid()}")
        try:
            partial.write_bytes(content)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror}). Name another.") from None


FORMATS: dict[str, Callable[[_Chosen], Export]] = {"gen_res": _gen_res}
