"""An episode as a story, and its review."""

from fastapi import Response

from roadtest import reports
from roadtest.api.parameters import Id
from roadtest.api.results import get_screenshot
from roadtest.errors import InputError, NotFound
from roadtest.reports.html.story import Story
from roadtest.store import overview, reviews
from roadtest.store.values import RAN
from roadtest.submissions import Ruling
from roadtest.web.inputs import MaybeId, filled_in
from roadtest.web.links import url
from roadtest.web.pages import HEADERS, page, redirect
from roadtest.web.visits import TheVisit, Visit, guarded_router

router = guarded_router()

_PAGE = 100
_EVERY_JOB = "all"


@router.get("/reviews")
def review_queue_page(
    visit: TheVisit, job: MaybeId = None, cursor: MaybeId = None, saved: MaybeId = None
) -> Response:
    found = reports.review_queue(visit.db, job, _PAGE, cursor)
    return page(visit, "reviews.html", found=found, job=job, queue=job or _EVERY_JOB, saved=saved)


@router.get("/episodes/{id}")
def episode_page(visit: TheVisit, id: Id, queue: MaybeId = None, saved: MaybeId = None) -> Response:
    """`queue` is the job whose review queue is being worked, or `all`."""
    return _story(visit, id, queue, saved)


@router.post("/episodes/{id}/reviews")
def review_from_page(visit: TheVisit, id: Id, queue: MaybeId = None) -> Response:
    try:
        # The verdict may have changed since it was shown, so none is confirmed unnamed.
        if "outcome" not in visit.form:
            raise InputError("Choose an outcome.")
        visit.desk.review(id, visit.author, filled_in(Ruling, visit.form))
    except InputError as problem:
        return _story(visit, id, queue, problem=str(problem))
    return redirect(
        _onward(visit, id, queue, saved=id) if queue else url(f"/episodes/{id}", saved=id)
    )


@router.get("/episodes/{id}/steps/{number}")
def step_page(visit: TheVisit, id: Id, number: int) -> Response:
    story = Story.of(reports.episode_report(visit.db, id), room=None)
    for step in story.episode.trajectory:
        if step.number == number:
            return page(visit, "step.html", story=story, shown=step)
    raise NotFound(f"The episode {id} has no step {number}.")


@router.get("/episodes/{id}/screenshots/{number}")
def screenshot_for_page(visit: TheVisit, id: Id, number: int) -> Response:
    response = get_screenshot(visit.desk, id, number)
    response.headers.update(HEADERS)
    return response


def _story(
    visit: Visit, id: str, queue: str | None, saved: str | None = None, problem: str | None = None
) -> Response:
    episode = reports.episode_report(visit.db, id)
    return page(
        visit,
        "episode.html",
        422 if problem else 200,
        story=Story.of(episode),
        job=overview.job(visit.db, episode.job),
        pictures={
            step.number: f"/episodes/{id}/screenshots/{step.number}"
            for step in episode.trajectory
            if step.result and step.result.screenshot
        },
        reviewable=episode.status in RAN,
        queue=queue,
        onward=queue and _onward(visit, id, queue),
        saved=saved,
        problem=problem,
    )


def _onward(visit: Visit, episode: str, queue: str, saved: str | None = None) -> str:
    """The queue's next episode, or after its last the queue itself."""
    job = None if queue == _EVERY_JOB else queue
    if following := reviews.queue(visit.db, job, 1, episode):
        return url(f"/episodes/{following[0].id}", queue=queue, saved=saved)
    return url("/reviews", job=job, saved=saved)
