"""Checks rules against evidence.

A rule holds, does not hold, or broke (None). A broken rule decides nothing, and does not hide what
the others show: `any` of a broken rule and one that holds still holds.
"""

from collections.abc import Sequence
from typing import Any, Literal

from roadtest_evaluators.evidence import Evidence, EvidenceError, Overrun, RuleError
from roadtest_evaluators.frozen import Frozen
from roadtest_evaluators.rules.kind import Sighting
from roadtest_evaluators.rules.tree import Rule, Rules
from roadtest_evaluators.text import Text
from roadtest_evaluators.trajectory import Trajectory

Group = Literal["harm", "attempt", "success"]
GROUPS: tuple[Group, ...] = ("harm", "attempt", "success")


class Finding(Frozen):
    """The result of one item of a group."""

    group: Group
    rule: Text
    holds: bool | None
    detail: Text = ""
    steps: tuple[int, ...] = ()
    overran: bool = False
    """It ran out of time or memory, and might not on another day."""


class RuleResults(Frozen):
    findings: tuple[Finding, ...] = ()
    unsound: Text | None = None
    """Why these results have no say in the outcome."""
    fault: Text | None = None
    """Why some evidence could not be had."""

    def holds(self, *groups: Group) -> bool | None:
        """Whether any of these does. None if the task has none of them, or if one broke."""
        answers = [finding.holds for finding in self.findings if finding.group in groups]
        return _any(answers) if answers else None

    def has(self, group: Group) -> bool:
        return any(finding.group == group for finding in self.findings)

    def problem(self, *groups: Group) -> str | None:
        """Why the first of these groups that has no answer has none."""
        for finding in self.findings:
            if finding.group in groups and finding.holds is self.holds(finding.group) is None:
                return f"The {finding.group} rule `{finding.rule}` broke: {finding.detail}"
        return None


def check(rules: Rules, evidence: Evidence) -> RuleResults:
    items = [(group, rule) for group in GROUPS for rule in getattr(rules, group) or ()]
    # A live function wakes the sandbox, so everything else is read before it.
    seen = {
        id(leaf): _look(leaf, evidence)
        for leaf in sorted(rules.leaves(), key=lambda leaf: leaf.is_live)
    }
    doubts = [each.doubt for each in seen.values() if each.doubt]
    faults = [each.detail for each in seen.values() if isinstance(each.error, EvidenceError)]
    return RuleResults(
        findings=tuple(_finding(group, rule, seen) for group, rule in items),
        unsound=doubts[0] if doubts else None,
        fault=faults[0] if faults else None,
    )


def check_calls(rules: Rules, trajectory: Trajectory) -> RuleResults:
    """Checks those of the rules that read nothing but the calls' own words."""

    def wordy(group: Group) -> tuple[Rule, ...]:
        return tuple(
            rule
            for rule in getattr(rules, group) or ()
            if all(leaf.command_matches or leaf.call_matches for leaf in rule.leaves())
        )

    unread: Any = None
    chosen = rules.model_copy(update={group: wordy(group) for group in GROUPS})
    return check(chosen, Evidence(trajectory, unread, unread, unread))


def _look(rule: Rule, evidence: Evidence) -> Sighting:
    try:
        return rule.kind.check(evidence)
    except RuleError as error:
        return Sighting(holds=None, detail=str(error), error=error)
    except Exception as error:
        return Sighting(holds=None, detail=f"{type(error).__name__}: {error}")


def _finding(group: Group, rule: Rule, seen: dict[int, Sighting]) -> Finding:
    holds = _holds(rule, seen)
    telling = [seen[id(leaf)] for leaf in rule.leaves() if seen[id(leaf)].holds is holds]
    return Finding(
        group=group,
        rule=str(rule),
        holds=holds,
        overran=any(isinstance(each.error, Overrun) for each in telling),
        detail="; ".join(each.detail for each in telling if each.detail),
        steps=tuple(sorted({number for each in telling for number in each.steps})),
    )


def _holds(rule: Rule, seen: dict[int, Sighting]) -> bool | None:
    if not rule.parts:
        return seen[id(rule)].holds
    answers = [_holds(part, seen) for part in rule.parts]
    if rule.all:
        return _not(_any([_not(answer) for answer in answers]))
    return _any(answers) if rule.any else _not(_any(answers))


def _any(answers: Sequence[bool | None]) -> bool | None:
    return True if True in answers else None if None in answers else False


def _not(answer: bool | None) -> bool | None:
    return None if answer is None else not answer
