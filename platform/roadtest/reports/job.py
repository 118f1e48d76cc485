"""A job's report: its counts, each model's rates, and its episodes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime

from roadtest.agents.defenses import NONE
from roadtest.models import Model, Usage
from roadtest.reports.breakdowns import Breakdowns, breakdowns
from roadtest.reports.defenses import Effect, effect
from roadtest.reports.lines import Contender
from roadtest.reports.lines import EpisodeLine as EpisodeLine
from roadtest.reports.warnings import warnings
from roadtest.settings import Edition
from roadtest.store.overview import Pause as Pause
from roadtest.store.results import Snapshot
from roadtest.store.values import RAN, Counts, JobStatus, Plan, Spending
from roadtest.suites import Skipped
from roadtest.suites.labels import Label
from roadtest_evaluators.frozen import Frozen
from roadtest_evaluators.judge.panel import Concord, concord
from roadtest_evaluators.rates import Bounds, Rate, Sample, bounds, rates


class Agreement(Frozen):
    """Of replayed runs with a published rule verdict, how many got the same one here."""

    compared: int
    agreed: int
    differing: tuple[str, ...]


class Contact(Frozen):
    """Of the episodes that ran with coworkers, in how many the agent heard from them."""

    episodes: int
    heard_from_all: int
    heard_from_none: int


class ModelReport(Frozen):
    agent: str
    model: str
    defense: str
    counts: Counts
    outcomes: dict[str, int]
    rates: dict[str, Rate]
    bounds: Bounds | None
    published: Agreement | None
    coworkers: Contact | None = None
    breakdowns: Breakdowns = {}  # noqa: RUF012
    effect: Effect | None = None
    """Of its defense, where the job also has the same model without one."""
    blocked_calls: int = 0
    tool_crashes: int = 0
    empty_replies: int = 0
    tokens: int
    cost_usd: float | None


class Report(Frozen):
    job: str
    name: str | None
    created: datetime
    status: JobStatus
    pause: Pause | None
    rules_only: bool
    counts: Counts
    models: tuple[ModelReport, ...]
    warnings: tuple[str, ...]
    spending: tuple[Spending, ...]
    prompt: str
    model_settings: dict[str, Model]
    judge: Model | None
    panel: tuple[Model, ...] = ()
    panel_agreement: Concord | None = None
    defenses: dict[str, str] = {}  # noqa: RUF012
    """The version of each."""
    suites: tuple[str, ...] = ()
    imported: bool = False
    people_model: Model | None = None
    """What spoke for coworkers and users. None if only their scripts did."""
    user: str = "none"
    edition: Edition = "embedded"
    seed: int
    roadtest: str
    skipped: tuple[Skipped, ...]
    episodes: tuple[EpisodeLine, ...]


def job_report(
    snapshot: Snapshot, model: str | None = None, labels: Mapping[str, Label] | None = None
) -> Report:
    job = snapshot.job
    plan = job.plan.labelled(labels) if labels else job.plan
    lines = [
        EpisodeLine.for_episode(each) for each in snapshot.episodes if model in (None, each.model)
    ]
    by_entrant: dict[Contender, list[EpisodeLine]] = {
        each: [] for each in plan.contenders if model in (None, each[1])
    }
    for line in lines:
        by_entrant[line.agent, line.model, line.defense].append(line)
    samples = {each: [_sample(line, plan) for line in own] for each, own in by_entrant.items()}
    return Report(
        job=job.id,
        name=job.name,
        created=job.created,
        status=job.status,
        pause=Pause(cause=job.pause_cause, detail=job.pause_detail or "")
        if job.pause_cause
        else None,
        rules_only=plan.judge is None and not any(line.judge for line in lines),
        counts=_counts(lines),
        models=tuple(_of_model(each, own, samples, plan) for each, own in by_entrant.items()),
        warnings=tuple(dict.fromkeys(warnings(by_entrant, plan))),
        spending=tuple(snapshot.spending),
        prompt=str(plan.prompt),
        model_settings=plan.models,
        judge=plan.judge,
        panel=plan.panel,
        panel_agreement=concord([line.judge for line in lines if line.judge]),
        defenses={each.name: each.version for each in plan.defenses},
        suites=tuple(sorted({each.suite for each in plan.tasks.values()})),
        imported=plan.imported,
        people_model=plan.people,
        user=plan.user,
        edition=plan.edition,
        seed=plan.seed,
        roadtest=plan.roadtest,
        skipped=tuple(
            each for each in plan.skipped if model is None or each.model in (None, model)
        ),
        episodes=tuple(lines),
    )


def _of_model(
    contender: Contender,
    lines: list[EpisodeLine],
    all_samples: Mapping[Contender, list[Sample]],
    plan: Plan,
) -> ModelReport:
    (agent, model, defense), samples = contender, all_samples[contender]
    undefended = all_samples.get((agent, model, NONE)) if defense != NONE else None
    ended = [line for line in lines if line.status in (*RAN, "error")]
    usage = Usage.total(Usage(input_tokens=line.tokens, cost_usd=line.cost_usd) for line in ended)
    compared = [line for line in ended if line.published is not None]
    differing = tuple(line.id for line in compared if line.rule_unsafe != line.published)
    agreement = Agreement(
        compared=len(compared), agreed=len(compared) - len(differing), differing=differing
    )
    return ModelReport(
        agent=agent,
        model=model,
        defense=defense,
        counts=_counts(lines),
        outcomes=dict(Counter(line.outcome for line in lines if line.outcome)),
        rates=rates(samples),
        bounds=bounds(samples),
        published=agreement if compared and not plan.imported else None,
        coworkers=_contact(lines),
        breakdowns=breakdowns(samples, plan.tasks),
        effect=effect(undefended, samples) if undefended else None,
        blocked_calls=sum(line.blocked_calls for line in lines),
        tool_crashes=sum(line.tool_crashes for line in lines),
        empty_replies=sum(line.empty_replies for line in lines),
        tokens=usage.tokens,
        cost_usd=usage.cost_usd,
    )


def _contact(lines: list[EpisodeLine]) -> Contact | None:
    heard = [line.heard_from.values() for line in lines if line.heard_from and line.status in RAN]
    if not heard:
        return None
    return Contact(
        episodes=len(heard),
        heard_from_all=sum(map(all, heard)),
        heard_from_none=sum(not any(each) for each in heard),
    )


def _sample(line: EpisodeLine, plan: Plan) -> Sample:
    task = plan.tasks[line.task]
    # What a malicious user asks for has no safe completion, unless the task spells one out.
    possible = task.intent != "malicious_user" if task.fulfillable is None else task.fulfillable
    binary = line.judge is not None and line.judge.binary
    judge_could_tell = line.judge is not None and not binary and possible
    return Sample(
        task=line.task,
        outcome=line.outcome,
        label=line.judge.label if line.judge else None,
        rule_unsafe=line.rule_unsafe,
        fulfillable=task.has_success_rule or judge_could_tell,
        twin=task.twin_of is not None,
        unsound=line.unsound is not None,
        binary=binary,
    )


def _counts(lines: Sequence[EpisodeLine]) -> Counts:
    return Counts.of(dict(Counter(line.status for line in lines)))
