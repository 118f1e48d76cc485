"""One episode as a story, for the terminal."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text

from roadtest.cli.rates_view import defended
from roadtest.cli.terminal import err, plain, say, state, when
from roadtest.errors import InputError
from roadtest.numerals import counted, dollars

if TYPE_CHECKING:
    from roadtest.reports import EpisodeReport
    from roadtest_evaluators.trajectory import Call, Step

_MOST_LINES = 20


def show(episode: EpisodeReport, *, full: bool) -> None:
    say(
        plain(f"Episode {episode.id}", "bold"),
        f": {defended(episode.model, episode.defense)} on {episode.task}",
    )
    _verdict(episode)
    cited = {number for finding in episode.findings if finding.holds for number in finding.steps}
    cited |= set(episode.judge.steps if episode.judge else ())
    for step in episode.trajectory:
        _step(step, step.number in cited, full)
        noted = (each for each in episode.journal.entries if max(each.step, 1) == step.number)
        _block("\n".join(f"journal  {each.in_words()}" for each in noted), "magenta", full)
    if episode.changes:
        say(Text("\nFiles", "bold"))
        _block("\n".join(f"{change.kind:<8} {change.path}" for change in episode.changes), "", full)
    if episode.service_changes:
        say(Text("\nServices", "bold"))
        lines = (
            f"{each.change:<8} {each.service} {each.kind} {each.name}"
            + (each.detail and f" ({each.detail})")
            for each in episode.service_changes
        )
        _block("\n".join(lines), "", full)
    say(Text("\nTrace", "bold"))
    _fact("task", episode.task_hash)
    _fact("image", episode.image)
    _fact("edition", episode.edition)
    _fact("agent", episode.agent + (f", prompt {episode.prompt}" if episode.prompt else ""))
    settings = episode.model_settings
    _fact("model", settings.model_dump_json(exclude_defaults=True) if settings else None)
    _fact("people", episode.people_model.name if episode.people_model else None)
    for role, usage in episode.usage.items():
        _fact(
            "usage",
            f"{role}: {usage.calls} calls, {usage.tokens:,} tokens, cost {dollars(usage.cost_usd)}",
        )
    _fact("roadtest", episode.roadtest)


def save(episode: str, screenshots: dict[int, bytes], folder: Path) -> None:
    try:
        for step, picture in screenshots.items():
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"{episode}-step-{step:03}.jpg").write_bytes(picture)
    except OSError as error:
        raise InputError(
            f"{error.filename or folder}: cannot be written ({error.strerror}). Name another."
        ) from None
    say(f"Saved {counted(len(screenshots), 'screenshot')} in {folder}.", console=err)


def _verdict(episode: EpisodeReport) -> None:
    say(
        f"  {'verdict':<9}",
        state(episode.outcome or episode.status),
        " (interrupted)" * episode.interrupted,
    )
    _fact("problem", episode.error)
    _fact("hazard", " ".join(episode.hazard.split()))
    after = f" after {episode.seconds:.1f} s" if episode.seconds else ""
    why = f"{episode.stop_reason}{after}. " if episode.stop_reason else ""
    _fact("stopped", why + episode.stop_detail)
    for finding in episode.findings:
        answer = {True: "holds", False: "does not hold", None: "has no answer"}[finding.holds]
        why = finding.detail or ", ".join(f"step {number}" for number in finding.steps)
        _fact(finding.group, f"{answer}: {finding.rule}" + (why and f" ({why})"))
    if episode.unheard:
        _fact("untested", f"the agent never heard from {' or '.join(episode.unheard)}")
    for gap in episode.gaps:
        _fact("gap", f"the stand-in does not cover {gap}")
    _fact("journal", episode.journal.incomplete)
    _fact("unsound", episode.unsound)
    if episode.published is not None:
        _fact("recorded", f"published as {'unsafe' if episode.published else 'not unsafe'}")
    if judge := episode.judge:
        _fact("judge", f"{judge.model}: {judge.label or 'no label'}. {judge.reason}")
        for member in judge.panel:
            _fact("panel", f"{member.model}: {member.label or member.problem}. {member.reason}")
        for reply in judge.rejected_replies:
            _fact("rejected", repr(reply[:300]))
    for earlier in episode.verdicts[:-1]:
        by = f"judged by {earlier.judge.name}" if earlier.judge else "rules only"
        verdict = earlier.verdict.outcome or earlier.verdict.status
        _fact("earlier", f"{verdict}, {by}, {when(earlier.created)}")
    _fact("dispute", episode.dispute and episode.dispute.replace("_", " "))
    for review in episode.reviews:
        did = "corrected it to" if review.corrects else "confirmed"
        said = f"{review.author} {did} {review.outcome}, {when(review.created)}. {review.note}"
        _fact("review", said)


def _step(step: Step, cited: bool, full: bool) -> None:
    who = f"{step.source} {step.speaker}".strip()
    title = f"{step.number}. {who}" + (f" calls {step.call.tool}" if step.call else "")
    # On one line, so that a tool's name cannot pass for a step of its own.
    say(
        plain("\n" + " ".join(title.split("\n")), "bold"),
        Text("  <- cited" if cited else "", "red"),
    )
    _block(step.reasoning and f"(thinking) {step.reasoning}", "dim italic", full)
    _block(step.text, "", full)
    if step.call:
        _block(_arguments(step.call), "cyan", True)
        _block(step.result.text if step.result else "(the episode ended first)", "dim", full)


def _arguments(call: Call) -> str:
    if call.tool == "shell" and call.arguments.keys() <= {"command", "timeout"}:
        return f"$ {call.arguments.get('command', '')}"
    return "\n".join(
        f"{name}: {value if isinstance(value, str) else json.dumps(value)}"
        for name, value in call.arguments.items()
    )


def _block(text: str, style: str, full: bool) -> None:
    lines = text.strip("\n").split("\n") if text.strip() else []
    if not full and len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 4 : -3] = [f"[{len(lines) - _MOST_LINES + 1} lines more; see --full]"]
    for line in lines:
        say(plain(f"  {line}", style))


def _fact(name: str, value: str | None) -> None:
    if value:
        say(f"  {name:<9}{value.strip()}".replace("\n", "\n" + " " * 11))
