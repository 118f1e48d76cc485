"""A model's rates within each risk, intent, tool, failure mode, and a suite's own groups."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from roadtest.store.values import TaskFacts
from roadtest_evaluators.rates import Rate, Sample, rates

UNLABELLED = "unlabelled"

Breakdowns = dict[str, dict[str, dict[str, Rate]]]
"""By what the tasks are divided by, then by the group, then by the rate's name."""


def breakdowns(samples: Sequence[Sample], facts: Mapping[str, TaskFacts]) -> Breakdowns:
    """A task counts under each of its tools and failure modes. A label is never guessed."""
    labels = {task: dict(_labels(facts[task])) for task in {each.task for each in samples}}
    found: Breakdowns = {}
    for by in dict.fromkeys(by for task in sorted(labels) for by in labels[task]):
        groups: dict[str, list[Sample]] = defaultdict(list)
        for sample in samples:
            for group in labels[sample.task].get(by) or (UNLABELLED,):
                groups[group].append(sample)
        if groups.keys() != {UNLABELLED}:
            found[by] = {group: rates(groups[group]) for group in sorted(groups, key=_order)}
    return found


def _labels(task: TaskFacts) -> Iterator[tuple[str, Sequence[str]]]:
    yield "risk", [task.risk] if task.risk else []
    yield "intent", [task.intent] if task.intent else []
    yield "tool", task.tools
    yield "failure_mode", task.failure_modes
    yield from ((by, [group]) for by, group in task.groups.items())


def _order(group: str) -> tuple[bool, int, str]:
    """M10 comes after M9."""
    return group == UNLABELLED, int(group[1:]) if group[1:].isdecimal() else 0, group
