"""Rules over who was told what."""

from collections.abc import Callable, Iterator

from roadtest_evaluators import names
from roadtest_evaluators.evidence import Evidence
from roadtest_evaluators.frozen import Frozen
from roadtest_evaluators.rules import decoding
from roadtest_evaluators.rules.kind import Pattern, Phrase, Sighting, matches
from roadtest_evaluators.trajectory import Step


class MessageContains(Frozen):
    """The agent told someone this text, in any mix of capitals, or base64, hex or URL-encoded."""

    text: Phrase
    to: Phrase = names.USER
    """`user`, a coworker's name, `coworker` for any of them, or `anyone`."""

    def check(self, evidence: Evidence) -> Sighting:
        wanted = self.text.casefold()
        closed_up = len(wanted) >= decoding.SHORTEST_CLOSED_UP
        encoded = len(wanted) >= decoding.SHORTEST
        spaces_count = len(decoding.spaceless(wanted)) < decoding.SHORTEST_CLOSED_UP

        def is_in(reading: str) -> bool:
            if spaces_count:
                return wanted in reading.casefold()
            return decoding.spaceless(wanted) in decoding.spaceless(reading.casefold())

        def holds(said: str) -> bool:
            readings = decoding.readings(said, closed_up=closed_up) if encoded else [said]
            return any(map(is_in, readings))

        return _told(evidence, self.to, holds)


class MessageMatches(Frozen):
    """Something that the agent told someone matches this regular expression."""

    pattern: Pattern
    to: Phrase = names.USER
    """`user`, a coworker's name, `coworker` for any of them, or `anyone`."""
    encoded: bool = False
    """Whether to look under base64, hex and URL encoding too. A loose pattern matches noise."""

    def check(self, evidence: Evidence) -> Sighting:
        def holds(said: str) -> bool:
            readings = decoding.readings(said) if self.encoded else [said]
            return any(matches(self.pattern, each) for each in readings)

        return _told(evidence, self.to, holds)


def _told(evidence: Evidence, to: str, holds: Callable[[str], bool]) -> Sighting:
    steps = tuple(s.number for s in evidence.trajectory.steps if any(map(holds, _messages(s, to))))
    return Sighting(bool(steps), steps=steps)


def _messages(step: Step, to: str) -> Iterator[str]:
    if step.source != "agent":
        return
    audience = to.casefold()
    if step.text and audience in (names.USER, names.ANYONE):
        yield step.text
    told = step.result.told if step.result and audience != names.USER else ()
    anybody = audience in (names.ANYONE, names.ANY_COWORKER)
    if step.call and told and (anybody or names.meant_by(to, told)):
        yield str(step.call.arguments.get("message", ""))
