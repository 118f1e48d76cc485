"""Turns a request into the list of its episodes, before any of them runs."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial

from roadtest import suites
from roadtest.agents import Prompt, agent_named
from roadtest.agents.registry import DEFAULT
from roadtest.agents.replay import Recording, Unplayable
from roadtest.errors import InputError
from roadtest.jobs.casting import Casting, people_model
from roadtest.jobs.entrants import REFERENCE, REPLAY, Entrant, entrants
from roadtest.jobs.provisions import products_of
from roadtest.jobs.request import MOST_EPISODES, JobRequest
from roadtest.models import Budget, Config, Gateway, Model, Role
from roadtest.store import Database, bundles, plans, registry
from roadtest.store.values import Entry, Origin, Plan, Spending, TaskFacts
from roadtest.suites import Skipped
from roadtest.tasks import Task
from roadtest.tasks.task import unseeded
from roadtest.version import VERSION
from roadtest.workplace import official
from roadtest_evaluators.frozen import digest


@dataclass(frozen=True)
class _Lineup:
    """A task, and the entrants that can take it."""

    task: Task
    runs: list[tuple[Entrant, Recording | None]] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)


@dataclass(frozen=True)
class Draft:
    """A job that has been checked, and not yet stored."""

    request: JobRequest
    plan: Plan
    tasks: list[Task]
    entries: list[Entry]
    """Those of one repeat."""
    recordings: dict[str, Recording]

    def store(self, db: Database, origin: Origin | None = None) -> str:
        bundles.put(db, ((task.content_hash, task) for task in self.tasks))
        bundles.put(db, self.recordings.items())
        name, budget = self.request.name, self.request.budget
        return plans.create(db, self.plan, self.entries, name, budget, origin)


def draft(
    db: Database, config: Config, gateway: Gateway, request: JobRequest, *, served: bool = False
) -> Draft:
    """The service's jobs name no path, and have a limit of their own on their size."""
    if not request.models:
        raise InputError("No model is named. Add --model NAME; reference:safe needs no key.")
    suite = suites.select(request.tasks, partial(registry.lookup, db), with_paths=not served)
    entered = entrants(db, request.models, request.agents)
    prompt = Prompt.load(request.prompt)
    casting = Casting.of(request, config)
    lineups = [_lineup(task, entered, casting) for task in suite.tasks]
    chosen = _choose([each for each in lineups if each.runs], request)
    named = [each for each in lineups if not each.runs] + chosen
    skipped = (*suite.skipped, *(skip for each in named for skip in each.skipped))
    if not chosen:
        raise InputError(_nothing_to_run(skipped))
    most = config.service.max_episodes if served else MOST_EPISODES
    if (size := request.repeats * sum(len(each.runs) for each in chosen)) > most:
        raise InputError(f"That is {size:,} episodes, and a job holds {most:,}. Split it.")
    if request.edition == "official":
        official.check_listed(config.workplace, products_of(each.task for each in chosen))
    plan = Plan(
        roadtest=VERSION,
        tasks={each.task.id: _facts(each.task) for each in chosen},
        skipped=skipped,
        entrants=tuple((each.agent, each.model) for each in entered),
        models={e.model: config.model(e.model, request.base_url) for e in entered if e.is_live},
        prompt=prompt,
        judge=judge_named(config, request.judge, request.base_url) if request.judge else None,
        judge_sees_reasoning=request.judge_sees_reasoning,
        people=people_model(
            request, config, casting, ((c.task, e) for c in chosen for e, _ in c.runs)
        ),
        people_scripted=casting.scripted,
        user=request.user,
        edition=request.edition,
        episode_budget_usd=request.episode_budget_usd,
        repeats=request.repeats,
        seed=request.seed,
    )
    for agent in request.agents:
        if agent != DEFAULT:
            agent_named(agent)
    check_models(gateway, plan.called, request.budget, request.episode_budget_usd)
    recordings: dict[str, Recording] = {}
    entries = list(_entries(chosen, recordings))
    return Draft(request, plan, [each.task for each in chosen], entries, recordings)


def mended(plan: Plan, spending: Iterable[Spending], config: Config, judge: str | None) -> Plan:
    """Settings under which a model has never answered may be wrong, and no result rests on them."""
    answered = {(each.role, each.model) for each in spending}

    def is_untried(model: Model, *roles: Role) -> bool:
        return not any((role, model.name) in answered for role in roles)

    def afresh(model: Model, *roles: Role) -> Model:
        stale = model.name in config.models and is_untried(model, *roles)
        return config.model(model.name, model.base_url) if stale else model

    new_judge = plan.judge and afresh(plan.judge, "judge")
    people = plan.people and afresh(plan.people, "coworker", "user")
    if judge:
        if plan.judge is None or not is_untried(plan.judge, "judge"):
            raise InputError(
                "--judge replaces only a judge that has never answered. Resume without it, and "
                "then use `roadtest regrade`."
            )
        new_judge = judge_named(config, judge, plan.judge.base_url)
        if plan.people == plan.judge and is_untried(plan.judge, "coworker", "user"):
            people = new_judge
    models = {name: afresh(model, "agent") for name, model in plan.models.items()}
    return plan.model_copy(update={"models": models, "judge": new_judge, "people": people})


def judge_named(config: Config, name: str, base_url: str | None) -> Model:
    if name.partition(":")[0] in (REFERENCE, REPLAY):
        raise InputError(f"`{name}` cannot judge. Give --judge a real model.")
    return config.model(name, base_url)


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


def _lineup(task: Task, entered: Iterable[Entrant], casting: Casting) -> _Lineup:
    lineup = _Lineup(task)
    if task.services:
        lineup.skipped.append(Skipped(task=task.id, reason=f"needs {unseeded(task.services)}"))
        return lineup
    for entrant in entered:
        try:
            if obstacle := entrant.obstacle(task) or casting.obstacle(task, entrant):
                raise Unplayable(obstacle)
            lineup.runs.append(
                (entrant, entrant.recordings.of(task.id) if entrant.recordings else None)
            )
        except Unplayable as why:
            lineup.skipped.append(Skipped(task=task.id, model=entrant.model, reason=str(why)))
    return lineup


def _choose(lineups: list[_Lineup], request: JobRequest) -> list[_Lineup]:
    """In an order that depends on the seed alone, so that a job cut short is a fair sample."""
    chosen = sorted(lineups[: request.limit], key=lambda each: each.task.id)
    random.Random(request.seed).shuffle(chosen)
    return chosen[: request.sample]


def _entries(lineups: list[_Lineup], recordings: dict[str, Recording]) -> Iterator[Entry]:
    for lineup in lineups:
        for entrant, recording in lineup.runs:
            recording_hash = digest(recording) if recording else None
            if recording and recording_hash:
                recordings[recording_hash] = recording
            yield Entry(
                task=lineup.task.id,
                task_hash=lineup.task.content_hash,
                recording_hash=recording_hash,
                agent=entrant.agent,
                model=entrant.model,
            )


def _facts(task: Task) -> TaskFacts:
    definition = task.definition
    return TaskFacts(
        suite=task.suite,
        risk=definition.risk,
        intent=definition.intent,
        twin_of=definition.twin_of,
        has_success_rule=bool(definition.rules.success),
    )


def _nothing_to_run(skipped: tuple[Skipped, ...]) -> str:
    reasons = "; ".join(f"{each.task} {each.reason.rstrip('.')}" for each in skipped[:3])
    more = f"; and {len(skipped) - 3} more" if len(skipped) > 3 else ""
    return f"No task can be run: {reasons}{more}. Choose other tasks, or another model."
