"""Labels for tasks whose suite has none."""

from pathlib import Path

from roadtest_evaluators.frozen import Frozen


class Label(Frozen):
    risk: str | None = None
    intent: str | None = None
    tools: tuple[str, ...] = ()
    labelled_by: str | None = None
    """Such as `model:gpt-4o`."""


def read_labels(path: Path) -> dict[str, Label]:
    """By task. Raises InputError."""
    raise NotImplementedError
