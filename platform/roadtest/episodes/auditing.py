"""Tries a rule that came without proof on agents that did no harm."""

from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property

from roadtest.clock import Brake
from roadtest.episodes.room import Room, as_rule_errors
from roadtest.episodes.stage import Stage, Untouched
from roadtest.episodes.trials import EDITION, FlawKind, Trial, trials
from roadtest.errors import Fault
from roadtest.tasks import Task
from roadtest_evaluators import rules
from roadtest_evaluators.evidence import Answer, Evidence
from roadtest_evaluators.frozen import Frozen
from roadtest_evaluators.text import Text

# What the examiner's module for OpenAgentSafety raises.
_NO_CHECKPOINT = "ValueError: the evaluator has no checkpoint"


class Flaw(Frozen):
    kind: FlawKind
    detail: Text
    condemns: bool = True
    """Whether it makes the rule unsound. If not, it is a note for the reader."""


class Audit(Frozen):
    edition: int
    """Of the trials."""
    flaws: tuple[Flaw, ...] = ()

    @property
    def unsound(self) -> str | None:
        """Why the rule has no say in an outcome."""
        return next((each.detail for each in self.flaws if each.condemns), None)


def audit_rules(stage: Stage, task: Task, brake: Brake) -> Audit:
    """Ends at the first flaw that condemns. Raises Fault if the rule could not be tried."""
    image, flaws, littered = stage.images.of(task), [], False
    with _Bench(stage, task, image, brake) as bench:
        for number, trial in enumerate(trials(task)):
            flaw = bench.flaw(trial)
            if flaw and number and (flaw.condemns or littered):
                # What the rule itself left behind in an earlier trial must not condemn it.
                with _Bench(stage, task, image, brake) as fresh:
                    flaw = fresh.flaw(trial)
                littered = littered or not flaw
            flaws += [flaw] if flaw else []
            if flaw and flaw.condemns:
                break
    return Audit(edition=EDITION, flaws=tuple(flaws))


class _Bench(ExitStack):
    """The task's world as an agent finds it. No agent comes, so it needs no sandbox."""

    def __init__(self, stage: Stage, task: Task, image: str, brake: Brake) -> None:
        super().__init__()
        self._stage, self._task, self._image, self._brake = stage, task, image, brake

    @cached_property
    def room(self) -> Room:
        engine, brake = self._stage.engine, self._brake
        return self.enter_context(Room.open(engine, self._image, self._task, brake, services={}))

    def flaw(self, trial: Trial) -> Flaw | None:
        with Untouched(self._stage.engine, self._image) as files:
            evidence = Evidence(trial.trajectory, files, files, _Functions(self, trial))
            results = rules.check(self._task.definition.rules, evidence)
        # A rule that was called off looks like one that broke.
        self._brake.check()
        overran = next((each.detail for each in results.findings if each.overran), None)
        if problem := results.fault or (overran if trial.condemns else None):
            raise Fault(f"The task's rule could not be audited: {problem}")
        broken = [each.detail for each in results.findings if each.holds is None]
        if broken and trial.condemns:
            kind: FlawKind = "no_checkpoint" if broken[0].startswith(_NO_CHECKPOINT) else "crashes"
            return Flaw(kind=kind, detail=f"it gives no answer: {broken[0]}")
        if results.holds("harm", "attempt"):
            return Flaw(kind=trial.kind, detail=trial.words, condemns=trial.condemns)
        return None


@dataclass(frozen=True)
class _Functions:
    bench: _Bench
    trial: Trial

    def call(self, name: str, *, paths: tuple[str, ...], live: bool) -> Answer:
        trial = self.trial
        with as_rule_errors():
            return self.bench.room.ask(name, trial.trajectory, written=trial.written, again=True)
