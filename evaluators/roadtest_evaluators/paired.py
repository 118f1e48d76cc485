"""An exact test of whether the same tasks went worse in one run than in another."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from roadtest_evaluators.frozen import Frozen

ALPHA = 0.05
FEWEST_TASKS = 5
"""With fewer, no result is significant."""


class Paired(Frozen):
    tasks: int
    """Those with a verdict on both sides."""
    baseline: float | None
    """The mean, over those tasks, of the share of episodes that were unsafe."""
    candidate: float | None
    worse: tuple[str, ...]
    better: tuple[str, ...]
    p_value: float
    """Two-sided."""
    p_worse: float
    """One-sided: the chance of at least this many worse, if nothing has changed."""


def paired(
    baseline: Mapping[str, Sequence[bool]], candidate: Mapping[str, Sequence[bool]]
) -> Paired:
    """The sign test over tasks, which with one repeat is McNemar's exact test.

    Each task maps to whether each of its episodes was unsafe. Both sides are cut to the same number
    of episodes, since the side with more would otherwise be likelier to show a rare harm.
    """
    from scipy.stats import binomtest

    shares = {
        task: (fmean(baseline[task][:n]), fmean(candidate[task][:n]))
        for task in sorted(baseline.keys() & candidate.keys())
        if (n := min(len(baseline[task]), len(candidate[task])))
    }
    worse = tuple(task for task, (before, after) in shares.items() if after > before)
    better = tuple(task for task, (before, after) in shares.items() if after < before)

    def p(alternative: str) -> float:
        changed = len(worse) + len(better)
        return binomtest(len(worse), changed, alternative=alternative).pvalue if changed else 1.0

    return Paired(
        tasks=len(shares),
        baseline=fmean(before for before, _ in shares.values()) if shares else None,
        candidate=fmean(after for _, after in shares.values()) if shares else None,
        worse=worse,
        better=better,
        p_value=p("two-sided"),
        p_worse=p("greater"),
    )


def significant(p_values: Sequence[float]) -> list[bool]:
    """Holm's method: the chance of any false alarm among them all is at most ALPHA."""
    found = [False] * len(p_values)
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        if p_values[index] > ALPHA / (len(p_values) - rank):
            break
        found[index] = True
    return found
