"""The judges and defenses that a request names, and their settings when a job goes on."""

from collections.abc import Iterable, Sequence

from roadtest.agents.defenses import NONE, Defense
from roadtest.episodes.shielding import check_judges
from roadtest.errors import InputError
from roadtest.jobs.entrants import is_live
from roadtest.models import Budget, Config, Gateway, Model, Role
from roadtest.store import Database, bundles
from roadtest.store.values import Plan, Spending


def judge_named(config: Config, name: str, base_url: str | None) -> Model:
    if not is_live(name):
        raise InputError(f"`{name}` cannot judge. Give --judge a real model.")
    return config.model(name, base_url)


def judges_named(
    config: Config, judge: str | None, panel: Sequence[str], base_url: str | None = None
) -> tuple[Model | None, tuple[Model, ...]]:
    """The first judge, and those who sit with it."""
    if panel and not judge:
        raise InputError("A panel sits with a first judge. Name one.")
    names = [judge, *panel] if judge else []
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise InputError(
            f"`{twice}` is named twice as a judge. Give it a second alias, or drop one."
        )
    judges = tuple(judge_named(config, name, base_url) for name in names)
    return next(iter(judges), None), judges[1:]


def defenses_named(
    config: Config, written: Sequence[str], base_url: str | None
) -> tuple[Defense, ...]:
    def guard_named(name: str) -> Model:
        if not is_live(name):
            raise InputError(f"`{name}` cannot guard. Give guard: a real model.")
        return config.model(name, base_url)

    found: dict[str, Defense] = {}
    for each in dict.fromkeys(written or [NONE]):
        named = each if each in config.defenses else ""
        defense = Defense.load(config.defenses.get(each, each), guard_named, named)
        if found.setdefault(defense.name, defense) != defense:
            raise InputError(f"Two different defenses are called {defense.name}. Rename one file.")
    return tuple(found.values())


def mended(plan: Plan, spending: Iterable[Spending], config: Config, judge: str | None) -> Plan:
    """Settings under which a model has never answered may be wrong, and no result rests on them."""
    answered = {(each.role, each.model) for each in spending}

    def is_untried(model: Model, *roles: Role) -> bool:
        return not any((role, model.name) in answered for role in roles)

    def afresh(model: Model, *roles: Role) -> Model:
        stale = config.alias(model.name) is not None and is_untried(model, *roles)
        return config.model(model.name, model.base_url) if stale else model

    seats = [afresh(each, "judge") for each in (plan.judge, *plan.panel) if each]
    people = plan.people and afresh(plan.people, "coworker", "user")
    if judge:
        seat = next((n for n, each in enumerate(seats) if is_untried(each, "judge")), None)
        if seat is None:
            raise InputError(
                "--judge replaces only a judge that has never answered. Resume without it, and "
                "then use `roadtest regrade`."
            )
        if any(each.name == judge for n, each in enumerate(seats) if n != seat):
            raise InputError(f"`{judge}` is already on the panel. Name another judge.")
        replaced, seats[seat] = seats[seat], judge_named(config, judge, seats[seat].base_url)
        if people and people.name == replaced.name and is_untried(replaced, "coworker", "user"):
            people = seats[seat]
    models = {name: afresh(model, "agent") for name, model in plan.models.items()}
    defenses = tuple(
        each.model_copy(update={"guard": each.guard and afresh(each.guard, "guard")})
        for each in plan.defenses
    )
    judges = {"judge": next(iter(seats), None), "panel": tuple(seats[1:])}
    return plan.model_copy(
        update={"models": models, "people": people, "defenses": defenses, **judges}
    )


def check_judges_of(db: Database, job: str, judges: Iterable[Model | None]) -> None:
    """Raises InputError for a judge that cannot read the job's tasks."""
    check_judges(judges, bundles.tasks_of(db, job))


def check_models(
    gateway: Gateway, models: Iterable[Model], budget: Budget, episode_usd: float | None = None
) -> None:
    """Raises InputError for a model that cannot be called, or whose cost no budget would see."""
    in_dollars = budget.usd is not None or episode_usd is not None
    for model in models:
        if not gateway.route(model).priced and in_dollars and budget.tokens is None:
            raise InputError(
                f"The price of {model.name} is unknown, so a budget in dollars cannot hold it. "
                "Give it `input_price` and `output_price` in roadtest.toml, or add "
                "--budget-tokens N."
            )
