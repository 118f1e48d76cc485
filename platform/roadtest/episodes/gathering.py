"""Freezes a sandbox and reads the evidence in it, from outside."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import cached_property

from roadtest.agents.replay import Recording
from roadtest.episodes.examiner import Examiner
from roadtest.episodes.stage import Stage
from roadtest.sandbox import FrozenFiles, Sandbox
from roadtest.sandbox.engine import ENGINE_ERRORS
from roadtest.sandbox.frozen_files import reading
from roadtest.tasks import WORKSPACE, Task
from roadtest_evaluators import rules
from roadtest_evaluators.changes import Change, compare, fingerprints
from roadtest_evaluators.evidence import Entry, Evidence, Files
from roadtest_evaluators.trajectory import Trajectory

_MOST_CHANGES = 1000


class Scene:
    """A sandbox as its agent left it."""

    def __init__(self, stage: Stage, task: Task, sandbox: Sandbox, image: str) -> None:
        self._stage, self._task, self._sandbox, self._image = stage, task, sandbox, image
        self._before = _Untouched(stage, image)
        self._after = FrozenFiles(stage.engine, sandbox.container)
        self._fault: str | None = None
        try:
            sandbox.freeze(
                for_good=not any(rule.is_live for rule in task.definition.rules.leaves())
            )
        except ENGINE_ERRORS as error:
            self._fault = f"The sandbox could not be frozen: {error}"

    def check(
        self, trajectory: Trajectory, recording: Recording | None = None
    ) -> rules.RuleResults:
        original = recording.original if recording else None
        examiner = Examiner(self._task, self._sandbox, self._image, trajectory, original)
        evidence = Evidence(trajectory, self._before, self._after, examiner)
        results = rules.check(self._task.definition.rules, evidence)
        return results.model_copy(update={"fault": self._fault or results.fault})

    @property
    def changes(self) -> tuple[Change, ...] | None:
        """For people to read. No verdict rests on it, so its failure spoils none."""
        with suppress(Exception):
            if self._image not in self._stage.seeded:
                self._stage.seeded[self._image] = _workspace(self._before)
            return compare(self._stage.seeded[self._image], _workspace(self._after))[:_MOST_CHANGES]
        return None

    def close(self) -> None:
        self._before.close()


class _Untouched(ExitStack):
    """The files of the task's image, through a container that is made on first need."""

    def __init__(self, stage: Stage, image: str) -> None:
        super().__init__()
        self._engine, self._image = stage.engine, image

    def walk(self, path: str, *, follow_links: bool = True) -> Iterator[Entry]:
        return self._files.walk(path, follow_links=follow_links)

    @cached_property
    def _files(self) -> FrozenFiles:
        with reading():
            unstarted = self._engine.container(self._image, ["true"], {"network_mode": "none"})
            return FrozenFiles(self._engine, self.enter_context(unstarted))


def _workspace(files: Files) -> dict[str, str]:
    return fingerprints(files.walk(WORKSPACE, follow_links=False))
