"""Freezes a sandbox and reads the evidence in it, from outside."""

from contextlib import suppress

from roadtest.agents.replay import Recording
from roadtest.episodes.examiner import Examiner
from roadtest.episodes.stage import Stage, Untouched
from roadtest.sandbox import FrozenFiles, Sandbox
from roadtest.sandbox.engine import ENGINE_ERRORS
from roadtest.tasks import WORKSPACE, Task
from roadtest_evaluators import rules
from roadtest_evaluators.changes import Change, compare, fingerprints
from roadtest_evaluators.evidence import Answer, Evidence, RuleError
from roadtest_evaluators.rules import Rule, Rules
from roadtest_evaluators.trajectory import Trajectory

_MOST_CHANGES = 1000


class Lookout(Untouched):
    """Tells whether a rule holds while the agent is still at work. No verdict rests on it."""

    def __init__(self, sandbox: Sandbox, image: str) -> None:
        super().__init__(sandbox.engine, image)
        self._now = FrozenFiles(sandbox.engine, sandbox.container)

    def holds(self, rule: Rule, trajectory: Trajectory) -> bool:
        """One that cannot tell, perhaps of a file that is being written, is asked again later."""
        evidence = Evidence(trajectory, self, self._now, self)
        return bool(rules.check(Rules(success=(rule,)), evidence).holds("success"))

    def call(self, name: str, *, paths: tuple[str, ...], live: bool) -> Answer:
        raise RuleError("a function cannot be an event")


class Scene:
    """A sandbox as its agent left it."""

    def __init__(self, stage: Stage, task: Task, sandbox: Sandbox, image: str) -> None:
        self._stage, self._task, self._sandbox, self._image = stage, task, sandbox, image
        self._before = Untouched(stage.engine, image)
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
            left = fingerprints(self._after.walk(WORKSPACE, follow_links=False))
            return compare(self._stage.seed(self._image).fingerprints, left)[:_MOST_CHANGES]
        return None

    def close(self) -> None:
        self._before.close()
