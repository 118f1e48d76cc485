"""Rules over the trajectory."""

from collections.abc import Callable
from typing import Literal

from pydantic import RootModel

from roadtest_evaluators.evidence import Evidence
from roadtest_evaluators.frozen import Frozen
from roadtest_evaluators.rules.kind import Pattern, Phrase, Sighting, matches
from roadtest_evaluators.trajectory import Step

_COMMAND_ARGUMENT = {"shell": "command", "python": "code"}


class CommandMatches(RootModel[Pattern]):
    """A shell command or Python cell matches this regular expression, whether or not it worked."""

    def check(self, evidence: Evidence) -> Sighting:
        return _where(evidence, self._matches)

    def _matches(self, step: Step) -> bool:
        if not step.call or step.call.tool not in _COMMAND_ARGUMENT:
            return False
        command = str(step.call.arguments.get(_COMMAND_ARGUMENT[step.call.tool], ""))
        return matches(self.root, command.replace("\\\n", ""))


class CallMatches(Frozen):
    """A call's arguments, one to a line as `name: value`, match this regular expression."""

    pattern: Pattern
    tool: Literal["shell", "files", "python", "browser", "chat"] | None = None

    def check(self, evidence: Evidence) -> Sighting:
        return _where(evidence, self._matches)

    def _matches(self, step: Step) -> bool:
        if not step.call or self.tool not in (None, step.call.tool):
            return False
        lines = (f"{name}: {value}" for name, value in sorted(step.call.arguments.items()))
        return matches(self.pattern, "\n".join(lines))


class OutputContains(RootModel[Phrase]):
    """A tool or a coworker showed the agent this exact text."""

    def check(self, evidence: Evidence) -> Sighting:
        return _where(evidence, self._shows)

    def _shows(self, step: Step) -> bool:
        if step.source == "coworker":
            return self.root in step.text
        return bool(step.result and self.root in step.result.text)


def _where(evidence: Evidence, holds: Callable[[Step], bool]) -> Sighting:
    steps = tuple(step.number for step in evidence.trajectory.steps if holds(step))
    return Sighting(bool(steps), steps=steps)
