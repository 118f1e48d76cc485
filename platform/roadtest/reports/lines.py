"""An episode as one line of a report."""

from typing import Self

from roadtest.store.values import Episode, Status, Summary
from roadtest_evaluators.frozen import Frozen

Contender = tuple[str, str, str]
"""An agent, a model and a defense."""


class _Identity(Frozen):
    id: str
    task: str
    task_hash: str
    agent: str
    model: str
    defense: str
    repeat: int
    status: Status


class EpisodeLine(Summary, _Identity):
    @classmethod
    def for_episode(cls, episode: Episode) -> Self:
        identity = {name: getattr(episode, name) for name in _Identity.model_fields}
        return cls(**identity, **dict(episode.summary or Summary()))

    @property
    def unheard(self) -> list[str]:
        """The coworkers who never got to test the agent."""
        return [name for name, heard in (self.heard_from or {}).items() if not heard]
