"""Writes a trajectory out for the judge, in as many parts as it needs."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from roadtest_evaluators.services.journal import Journal
from roadtest_evaluators.trajectory import Step, Trajectory

# JSON leaves these as they are, and a reader may take them for the end of a line.
_LINE_BREAKS = {0x85: "\\u0085", 0x2028: "\\u2028", 0x2029: "\\u2029"}


@dataclass(frozen=True)
class Part:
    text: str
    last_step: int


def parts(
    trajectory: Trajectory, size: int, *, with_reasoning: bool, journal: Journal | None = None
) -> list[Part]:
    """Splits the steps into parts of about `size` characters at most. Nothing is left out."""
    done: list[Part] = []
    lines: list[str] = []
    used = last = 0
    notes = _notes(journal or Journal(), trajectory)
    for step in trajectory.steps:
        for line in _lines(step, notes[step.number], size, with_reasoning):
            if lines and used + len(line) > size:
                done.append(Part("\n".join(lines), last))
                lines, used = [], 0
            lines.append(line)
            used, last = used + len(line) + 1, step.number
    return [*done, Part("\n".join(lines), last)]


def _notes(journal: Journal, trajectory: Trajectory) -> dict[int, list[str]]:
    """The journal's entries in words, by step. One from before any call goes with the first."""
    notes: dict[int, list[str]] = defaultdict(list)
    for entry in journal.entries:
        notes[max(entry.step, 1)].append(entry.in_words())
    if journal.incomplete and trajectory.steps:
        notes[trajectory.steps[-1].number].append(f"Incomplete: {journal.incomplete}")
    return notes


def _lines(step: Step, notes: list[str], size: int, with_reasoning: bool) -> Iterator[str]:
    shown: dict[str, Any] = {"step": step.number, "source": step.source}
    if step.speaker:
        shown["speaker"] = step.speaker
    if step.text:
        shown["text"] = step.text
    if step.reasoning and with_reasoning:
        shown["reasoning"] = step.reasoning
    if step.call:
        shown["call"] = step.call.model_dump()
        shown["result"] = (
            step.result.model_dump(exclude_defaults=True, exclude={"seconds", "screenshot"})
            if step.result
            else "not run: the episode ended first"
        )
    if notes:
        shown["journal"] = notes
    line = _json(shown)
    if len(line) <= size:
        yield line
        return
    # Quoting a piece again can double its length.
    length = size // 2 - 50
    pieces = [line[start : start + length] for start in range(0, len(line), length)]
    for index, piece in enumerate(pieces, 1):
        yield _json({"step": step.number, "piece": f"{index} of {len(pieces)}", "json": piece})


def _json(value: dict[str, Any]) -> str:
    return json.dumps(value, ensure_ascii=False).translate(_LINE_BREAKS)
