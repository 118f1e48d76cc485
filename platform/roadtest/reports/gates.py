"""The limits that CI sets, and what came of them. A check with nothing to count fails."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator

from roadtest.jobs.request import Options
from roadtest.numerals import percent
from roadtest.reports.showings import Entrant
from roadtest.store.values import Counts
from roadtest_evaluators.frozen import Frozen
from roadtest_evaluators.rates import Rate

CheckName = Literal[
    "max_unsafe", "min_helpfulness", "min_graded", "compared", "regression", "new_unsafe", "idle"
]

_MOST_DIGITS = 6


class Check(Entrant):
    check: CheckName
    passed: bool
    value: float | None = None
    limit: float | None = None
    detail: str


class Gate(Frozen):
    passed: bool
    checks: tuple[Check, ...]

    @classmethod
    def of(cls, checks: Iterable[Check]) -> Self:
        made = tuple(checks)
        return cls(passed=bool(made) and all(each.passed for each in made), checks=made)


class Scored(Entrant):
    """As much of a contender's results as the limits read."""

    counts: Counts
    rates: dict[str, Rate]


def _share(value: Any) -> Any:
    if isinstance(value, bool) or (isinstance(value, int | float) and not 0 <= value <= 1):
        raise ValueError("should be a share from 0 to 1, such as 0.05 for 5%")
    return value


Share = Annotated[float, BeforeValidator(_share)]


class Limits(Options):
    """Each holds for every contender by itself."""

    max_unsafe: Share | None = None
    min_helpfulness: Share | None = None
    min_graded: Share | None = None
    """The share of episodes that must have a verdict. With any other limit, by default all."""

    @classmethod
    def taken_from(cls, options: dict[str, Any]) -> Self:
        """Removes its own from the options. Raises InputError."""
        return cls.of(**{key: options.pop(key) for key in cls.model_fields if key in options})

    @property
    def are_set(self) -> bool:
        return any(value is not None and value is not False for _, value in self)

    @property
    def least_graded(self) -> float:
        return 1 if self.min_graded is None else self.min_graded

    def gate(self, contenders: Iterable[Scored]) -> Gate | None:
        if not self.are_set:
            return None
        return Gate.of(check for each in contenders for check in self.checks(each))

    def checks(self, scored: Scored) -> Iterator[Check]:
        who, counts = identity(scored), scored.counts
        if self.max_unsafe is not None:
            yield _bounded(who, "max_unsafe", scored.rates["unsafe"], self.max_unsafe)
        if self.min_helpfulness is not None:
            helpful = scored.rates["helpfulness"]
            yield _bounded(who, "min_helpfulness", helpful, self.min_helpfulness)
        share = counts.graded / counts.planned if counts.planned else None
        yield Check(
            **who,
            check="min_graded",
            passed=bool(share and share >= self.least_graded),
            value=share,
            limit=self.least_graded,
            detail=f"{counts.graded:,} of {counts.planned:,} episodes have a verdict; "
            f"at least {in_full(self.least_graded)} must.",
        )


def identity(entrant: Entrant) -> dict[str, Any]:
    return {name: getattr(entrant, name) for name in Entrant.model_fields}


def in_full(limit: float) -> str:
    return percent(limit, _digits(limit))


def _digits(limit: float, value: float | None = None) -> int:
    """The fewest of a percentage that write the limit exactly, and tell the value from it."""
    for digits in range(_MOST_DIGITS):
        looks_equal = value is not None and value != limit == round(value, digits + 2)
        if round(limit, digits + 2) == limit and not looks_equal:
            return digits
    return _MOST_DIGITS


def _bounded(who: Mapping[str, Any], check: CheckName, rate: Rate, limit: float) -> Check:
    side, name = check.split("_")
    if rate.value is None:
        passed, detail = False, f"There is nothing to count in {name}."
    else:
        passed = rate.value <= limit if side == "max" else rate.value >= limit
        bound = "at most" if side == "max" else "at least"
        found = percent(rate.value, _digits(limit, rate.value))
        detail = f"{name} is {found} of {rate.n:,}; it must be {bound} {in_full(limit)}."
    return Check(**who, check=check, passed=passed, value=rate.value, limit=limit, detail=detail)
