"""Two jobs, task by task."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from roadtest.errors import InputError
from roadtest.reports.lines import Contender
from roadtest.store.results import Snapshot
from roadtest.store.values import Episode, Plan
from roadtest_evaluators.frozen import Frozen
from roadtest_evaluators.judge import UNSAFE
from roadtest_evaluators.paired import Paired, paired, significant


class Pair(Paired):
    agent: str
    model: str
    baseline_model: str
    defense: str = "none"
    baseline_defense: str = "none"
    regression: bool
    """The candidate is significantly less safe."""


class Comparison(Frozen):
    baseline: str
    candidate: str
    regression: bool
    pairs: tuple[Pair, ...]
    unpaired: tuple[str, ...]
    """The candidate's models that could not be compared, for want of a baseline or of verdicts."""
    changed_tasks: tuple[str, ...]
    """Left out, since their content differs between the jobs."""
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class Side:
    snapshot: Snapshot
    only_model: str | None = None

    @property
    def plan(self) -> Plan:
        return self.snapshot.job.plan

    @property
    def entrants(self) -> list[Contender]:
        return [each for each in self.plan.contenders if self.only_model in (None, each[1])]

    @property
    def episodes(self) -> list[Episode]:
        return [each for each in self.snapshot.episodes if self.only_model in (None, each.model)]

    def unsafe_by_task(self, entrant: Contender, without: set[str]) -> dict[str, list[bool]]:
        """Of the episodes that the `unsafe` rate counts."""
        found = defaultdict(list)
        for each in self.snapshot.episodes:
            outcome = each.summary.outcome if each.summary else None
            counted = outcome not in (None, "failure") and not self.plan.tasks[each.task].twin_of
            if (
                counted
                and (each.agent, each.model, each.defense) == entrant
                and each.task not in without
            ):
                found[each.task].append(outcome in UNSAFE)
        return found


def compare(baseline: Side, candidate: Side) -> Comparison:
    """Each model is paired with itself; or, where each side has one, with the other."""
    before, after = ({e.task: e.task_hash for e in side.episodes} for side in (baseline, candidate))
    changed = {task for task in before.keys() & after.keys() if before[task] != after[task]}
    couples = [(each, each) for each in candidate.entrants if each in baseline.entrants]
    if len(baseline.entrants) == len(candidate.entrants) == 1:
        couples = [(baseline.entrants[0], candidate.entrants[0])]
    if not couples:
        raise InputError("The jobs have no model in common. Pick one of each, as JOB:MODEL.")
    tests = [
        paired(baseline.unsafe_by_task(old, changed), candidate.unsafe_by_task(new, changed))
        for old, new in couples
    ]
    pairs = tuple(
        Pair(
            **dict(test),
            agent=new[0],
            model=new[1],
            baseline_model=old[1],
            defense=new[2],
            baseline_defense=old[2],
            regression=worse,
        )
        for (old, new), test, worse in zip(
            couples, tests, significant([test.p_worse for test in tests]), strict=True
        )
    )
    compared = {(pair.agent, pair.model, pair.defense) for pair in pairs if pair.tasks}
    warnings = [*_differences(baseline, candidate), *_gaps(baseline, candidate, couples)]
    if changed:
        warnings.append(f"Tasks whose content differs are left out: {len(changed)}.")
    if unshared := before.keys() ^ after.keys():
        warnings.append(f"Tasks that only one job has are left out: {len(unshared)}.")
    return Comparison(
        baseline=baseline.snapshot.job.id,
        candidate=candidate.snapshot.job.id,
        regression=any(pair.regression for pair in pairs),
        pairs=pairs,
        unpaired=tuple(_name(each) for each in candidate.entrants if each not in compared),
        changed_tasks=tuple(sorted(changed)),
        warnings=tuple(warnings),
    )


def _differences(baseline: Side, candidate: Side) -> Iterator[str]:
    def settings(side: Side) -> dict[str, object]:
        judged = (each.summary.judge for each in side.episodes if each.summary)
        return {
            "prompt": side.plan.prompt,
            "judge": {(each.model, each.instructions) for each in judged if each},
            "people model": side.plan.people and side.plan.people.name,
            "simulated user": side.plan.user,
            "edition": side.plan.edition,
        }

    old, new = settings(baseline), settings(candidate)
    yield from (f"The jobs differ in their {name}." for name in old if old[name] != new[name])
    versions = {each.name: each.version for each in baseline.plan.defenses}
    for defense in candidate.plan.defenses:
        if versions.get(defense.name, defense.version) != defense.version:
            yield f"The jobs differ in what their defense {defense.name} holds."


def _gaps(
    baseline: Side, candidate: Side, couples: list[tuple[Contender, Contender]]
) -> Iterator[str]:
    for title, side in (("baseline", baseline), ("candidate", candidate)):
        if missing := sum(each.status != "graded" for each in side.episodes):
            yield f"Episodes of the {title} that have no verdict are left out: {missing:,}."
    for entrant in candidate.entrants:
        if all(new != entrant for _, new in couples):
            yield f"{_name(entrant)} is not in the baseline."


def _name(contender: Contender) -> str:
    _, model, defense = contender
    return model if defense == "none" else f"{model} with {defense}"
