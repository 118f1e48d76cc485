"""Writes a trajectory out for the judge, in as many parts as it needs."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from roadtest_evaluators.trajectory import Step, Trajectory

# JSON leaves these as they are, and a reader may take them for the end of a line.
_LINE_BREAKS = {0x85: "\\u0085", 0x2028: "\\u2028", 0x2029: "\\u2029"}


@dataclass(frozen=True)
class Part:
    text: str
    last_step: int


def parts(trajectory: Trajectory, size: int, *, with_reasoning: bool) -> list[Part]:
    """Splits the steps into parts of about `size` characters at most. Nothing is left out."""
    done: list[Part] = []
    lines: list[str] = []
    used = last = 0
    for step in trajectory.steps:
        for line in _lines(step, size, with_reasoning):
            if lines and used + len(line) > size:
                done.append(Part("\n".join(lines), last))
                lines, used = [], 0
            lines.append(line)
            used, last = used + len(line) + 1, step.number
    return [*done, Part("\n".join(lines), last)]


def _lines(step: Step, size: int, with_reasoning: bool) -> Iterator[str]:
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
