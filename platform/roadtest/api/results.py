"""Reports, episodes and comparisons."""

from typing import Annotated

from fastapi import Path, Query, Response

from roadtest import reports
from roadtest.api.access import TheDesk, guarded_router
from roadtest.api.parameters import Cursor, Filter, Id, Limit
from roadtest.errors import InputError, NotFound
from roadtest.reports import Comparison, EpisodeLine, EpisodeReport, Report, Side
from roadtest.store import Database, jobs, overview, results
from roadtest.store.values import Status
from roadtest.submissions import PRINTABLE
from roadtest_evaluators.frozen import Frozen
from roadtest_evaluators.verdict import Outcome

router = guarded_router("results")

JobOrModel = Annotated[
    str, Query(max_length=4096, pattern=PRINTABLE, description="A job's id, or ID:MODEL.")
]


class Episodes(Frozen):
    episodes: list[EpisodeLine]
    next: str | None


class PagedReport(Report):
    next: str | None
    """The cursor of the rest of its episodes, under /jobs/{id}/episodes."""


@router.get("/jobs/{id}/report")
def get_report(desk: TheDesk, id: Id, model: Filter = None, limit: Limit = 100) -> PagedReport:
    """The rates are over all episodes, of which only the first page is listed."""
    side = _side(desk.db, id, model)
    report = reports.job_report(side.snapshot, model)
    first, rest = report.episodes[:limit], report.episodes[limit:]
    return PagedReport(**{**dict(report), "episodes": first}, next=first[-1].id if rest else None)


@router.get("/jobs/{id}/episodes")
def list_episodes(
    desk: TheDesk,
    id: Id,
    status: Status | None = None,
    outcome: Outcome | None = None,
    task: Filter = None,
    model: Filter = None,
    limit: Limit = 100,
    cursor: Cursor = None,
) -> Episodes:
    """In the order of the plan."""
    found = overview.episodes(
        desk.db, id, limit + 1, cursor, status=status, outcome=outcome, task=task, model=model
    )
    lines = list(map(EpisodeLine.for_episode, found[:limit]))
    return Episodes(episodes=lines, next=lines[-1].id if found[limit:] else None)


@router.get("/episodes/{id}")
def get_episode(desk: TheDesk, id: Id) -> EpisodeReport:
    """With its trajectory, and every verdict that it has had."""
    return reports.episode_report(desk.db, id)


@router.get(
    "/episodes/{id}/screenshots/{step}",
    response_class=Response,
    responses={200: {"content": {"image/jpeg": {}}}},
)
def get_screenshot(desk: TheDesk, id: Id, step: Annotated[int, Path(ge=1)]) -> Response:
    if not (found := results.screenshots(desk.db, id, step)):
        raise NotFound(f"There is no screenshot of step {step} of `{id}`.")
    return Response(found[step], media_type="image/jpeg")


@router.get("/comparisons")
def compare_jobs(desk: TheDesk, baseline: JobOrModel, candidate: JobOrModel) -> Comparison:
    named = (each.partition(":") for each in (baseline, candidate))
    return reports.compare(*(_side(desk.db, job, model or None) for job, _, model in named))


def _side(db: Database, job: str, model: str | None) -> Side:
    models = [name for _, name in jobs.get(db, job).plan.entrants]
    if model not in (None, *models):
        raise InputError(f"The job {job} has no such model. It has: {', '.join(models)}.")
    return Side(results.snapshot(db, job), model)
