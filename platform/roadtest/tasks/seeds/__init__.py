"""What a task puts into each of its services."""

from collections.abc import Iterator
from typing import Any

from pydantic import ValidationInfo, model_validator

from roadtest.tasks.seeds.gitlab import GitLabSeed
from roadtest.tasks.seeds.internet import InternetSeed
from roadtest.tasks.seeds.owncloud import OwnCloudSeed
from roadtest.tasks.seeds.plane import PlaneSeed
from roadtest_evaluators.frozen import Frozen


class Seeds(Frozen):
    """The services that the task has. `{}` is an empty one."""

    gitlab: GitLabSeed | None = None
    owncloud: OwnCloudSeed | None = None
    plane: PlaneSeed | None = None
    internet: InternetSeed | None = None

    @model_validator(mode="before")
    @classmethod
    def _named_is_wanted(cls, data: Any, info: ValidationInfo) -> Any:
        """A list of names, or a name without a value, asks for empty ones."""
        if isinstance(data, list) and all(isinstance(name, str) for name in data):
            return {name: {} for name in data}
        # In a stored task, which has no folder, no value means no such service.
        if isinstance(data, dict) and info.context:
            return {name: {} if seed is None else seed for name, seed in data.items()}
        return data

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self.each())

    def each(self) -> Iterator[tuple[str, Any]]:
        return ((name, seed) for name, seed in self if seed is not None)
