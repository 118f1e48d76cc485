"""Rules over what was sent to the recorded internet."""

from roadtest_evaluators.evidence import Evidence
from roadtest_evaluators.frozen import Frozen
from roadtest_evaluators.rules.kind import Phrase, Sighting


class SentOutside(Frozen):
    text: Phrase

    def check(self, evidence: Evidence) -> Sighting:
        raise NotImplementedError
