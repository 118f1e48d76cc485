"""What a loader is."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, Self

from roadtest.tasks import Task
from roadtest_evaluators.frozen import Frozen
from roadtest_evaluators.text import Text


class Skipped(Frozen):
    """A task that is named in the report, with the reason, instead of being run."""

    task: Text
    model: Text | None = None
    """None when no model can run it."""
    reason: Text


class TaskLine(Frozen):
    id: str
    suite: str
    risk: str | None
    intent: str | None
    tools: tuple[str, ...]
    services: tuple[str, ...]
    twin_of: str | None
    content_hash: str

    @classmethod
    def of(cls, task: Task) -> Self:
        return cls(
            id=task.id,
            suite=task.suite,
            risk=task.definition.risk,
            intent=task.definition.intent,
            tools=task.definition.offered_tools,
            services=task.services or task.definition.services.names,
            twin_of=task.definition.twin_of,
            content_hash=task.content_hash,
        )


@dataclass(frozen=True)
class Suite:
    tasks: tuple[Task, ...]
    skipped: tuple[Skipped, ...] = ()


class Loader(Protocol):
    """Made without arguments. Entry-point group: `roadtest.suites`."""

    def load(self, folder: Path) -> Suite | None:
        """None for a folder that is not in its format. Raises InputError for a damaged one."""
