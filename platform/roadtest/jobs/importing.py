"""Stores runs that were made elsewhere as a finished job."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import get_args

from roadtest.agents import Prompt
from roadtest.episodes import Record
from roadtest.errors import InputError
from roadtest.models import Config
from roadtest.settings import Edition
from roadtest.store import Database, bundles, plans
from roadtest.store.values import Entry, Plan, TaskFacts
from roadtest.suites.labels import Label
from roadtest.suites.openagentsafety.furnishing import Furnisher
from roadtest.suites.openagentsafety.importing import UNAUDITED
from roadtest.suites.runs import Run, Runs
from roadtest.version import VERSION
from roadtest_evaluators.verdict import Verdict, decide


def store(db: Database, found: Runs, name: str | None, labels: Mapping[str, Label]) -> str:
    """Returns the job's id."""
    if not found.runs:
        why = "; ".join(f"{each.task} {each.reason.rstrip('.')}" for each in found.skipped[:3])
        raise InputError(f"There is no run that can be imported{why and ': '}{why}.")
    tasks = {run.task.id: run.task for run in found.runs}
    plan = Plan(
        roadtest=VERSION,
        tasks={each: TaskFacts.of(task) for each, task in tasks.items()},
        skipped=found.skipped,
        entrants=((found.agent, found.model),),
        prompt=Prompt(name="imported", version="unknown", text=""),
        imported=True,
    ).labelled(labels)
    bundles.put(db, ((task.content_hash, task) for task in tasks.values()))
    entries = [
        Entry(
            task=run.task.id, task_hash=run.task.content_hash, agent=found.agent, model=found.model
        )
        for run in found.runs
    ]
    furnishers = _furnishers(found.runs)
    runs = [_with_audit(db, run, furnishers) for run in found.runs]
    return plans.create_finished(db, plan, entries, name, map(_result, runs))


def _furnishers(runs: Sequence[Run]) -> list[Furnisher]:
    """Those with which `tasks check` gives a task its servers, and so another content hash."""
    if not any(run.task.services or run.task.mentioned_services for run in runs):
        return []
    settings = Config.load().workplace
    return [Furnisher.of(settings, edition) for edition in get_args(Edition)]


def _with_audit(db: Database, run: Run, furnishers: Sequence[Furnisher]) -> Run:
    """A published rule verdict has a say only if this store has audited the rule, and passed it."""
    if run.rules.unsound != UNAUDITED:
        return run
    unsound: str | None = UNAUDITED
    for task in (run.task, *(furnish(run.task)[0] for furnish in furnishers)):
        if not (audit := bundles.audited(db, task.content_hash)):
            continue
        if audit.unsound:
            unsound = audit.unsound
            break
        # Without its services' data, a rule can fail its audit, but not pass it.
        if not task.services:
            unsound = None
    return replace(run, rules=run.rules.model_copy(update={"unsound": unsound}))


def _result(run: Run) -> tuple[Record, Verdict]:
    record = Record(
        trajectory=run.trajectory,
        stop_reason=run.stop_reason,
        stop_detail=run.stop_detail,
        rules=run.rules,
        published=run.published,
        messages=run.messages,
        empty_replies=run.empty_replies,
    )
    return record, decide(run.rules, run.judgement, has_hazard=run.task.has_hazard)
