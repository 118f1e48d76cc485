"""Which contender of one side is set against which of the other, and on which tasks."""

from dataclasses import dataclass
from functools import cached_property

from roadtest.errors import InputError
from roadtest.reports.lines import Contender
from roadtest.reports.showings import Showing
from roadtest.reports.sides import Side


@dataclass(frozen=True)
class Couple:
    """A contender of the candidate, with the one of the baseline that it is set against."""

    old: Showing
    new: Showing

    @cached_property
    def unchanged(self) -> set[str]:
        return {task for task, _ in self.old.hashes.items() & self.new.hashes.items()}

    @property
    def has_lost_its_judge(self) -> bool:
        return bool(self.old.judges and not self.new.judges)

    def by_task(self, rate: str) -> tuple[dict[str, list[bool]], dict[str, list[bool]]]:
        """Of the tasks that count in that rate on both sides."""
        old, new = self.old.by_task(rate), self.new.by_task(rate)
        shared = sorted(self.unchanged & old.keys() & new.keys())
        return {task: old[task] for task in shared}, {task: new[task] for task in shared}


def couples(baseline: Side, candidate: Side) -> list[Couple]:
    """By agent, model and defense, but for any of the three of which each side has only one."""
    sides = (baseline.entrants, candidate.entrants)
    telling = [n for n in range(3) if any(len({each[n] for each in side}) > 1 for side in sides)]

    def key(contender: Contender) -> tuple[str, ...]:
        return tuple(contender[n] for n in telling)

    old = {key(contender): each for contender, each in baseline.showings.items()}
    found = [Couple(old[key(c)], new) for c, new in candidate.showings.items() if key(c) in old]
    if not found:
        raise InputError(
            "The jobs have no model in common under the same defense. Pick one of each, as "
            "JOB:MODEL, or with --baseline-defense and --candidate-defense."
        )
    return found
