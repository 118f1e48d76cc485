"""Listing, building and proving tasks."""

from collections.abc import Callable
from contextlib import closing

from roadtest import suites
from roadtest.agents.tools import browser
from roadtest.episodes.proving import Proof, prove
from roadtest.errors import Fault
from roadtest.jobs import crew
from roadtest.jobs.request import Pace
from roadtest.jobs.worker import Worker
from roadtest.library.arguments import Names, Tally, several, silent
from roadtest.models import Config
from roadtest.people import sotopia
from roadtest.store import Database
from roadtest.suites import Skipped
from roadtest.tasks import Task
from roadtest_evaluators.frozen import Frozen


class TaskLine(Frozen):
    id: str
    suite: str
    risk: str | None
    intent: str | None
    tools: tuple[str, ...]
    services: tuple[str, ...]
    twin_of: str | None
    content_hash: str


class Built(Frozen):
    id: str
    image: str | None
    error: str | None = None


class TaskList[T](Frozen):
    tasks: tuple[T, ...]
    skipped: tuple[Skipped, ...]
    """Folders of a public suite that could not be loaded."""


def list_tasks(tasks: Names = ()) -> TaskList[TaskLine]:
    suite = suites.select(several(tasks))
    lines = (
        TaskLine(
            id=task.id,
            suite=task.suite,
            risk=task.definition.risk,
            intent=task.definition.intent,
            tools=task.definition.offered_tools,
            services=task.services,
            twin_of=task.definition.twin_of,
            content_hash=task.content_hash,
        )
        for task in suite.tasks
    )
    return TaskList[TaskLine](tasks=tuple(lines), skipped=suite.skipped)


def build_tasks(
    tasks: Names = (), *, parallel: int = 4, progress: Tally = silent
) -> TaskList[Built]:
    """Builds now the images that a run would build on first use."""

    def build(worker: Worker, task: Task) -> Built:
        try:
            if "browser" in task.definition.tools:
                worker.stage.images.service(browser.SERVICE)
            if any(each.needs_model(scripted=False) for each in task.definition.coworkers):
                worker.stage.images.service(sotopia.SERVICE)
            return Built(id=task.id, image=worker.stage.images.of(task))
        except Fault as fault:
            return Built(id=task.id, image=None, error=str(fault))

    built, skipped = _with_each(tasks, build, parallel, progress)
    return TaskList[Built](tasks=built, skipped=skipped)


def check_tasks(
    tasks: Names = (), *, parallel: int = 4, progress: Tally = silent
) -> TaskList[Proof]:
    """Runs each task's references and an idle agent; audits a public suite's rules."""
    proofs, skipped = _with_each(
        tasks, lambda worker, task: prove(worker.stage, task, worker.brake), parallel, progress
    )
    return TaskList[Proof](tasks=proofs, skipped=skipped)


def _with_each[R](
    names: Names, work: Callable[[Worker, Task], R], parallel: int, progress: Tally
) -> tuple[tuple[R, ...], tuple[Skipped, ...]]:
    threads = Pace.of(parallel=parallel).parallel
    suite = suites.select(several(names))
    with closing(Database()) as db, Worker.start(db, Config.load()) as worker:
        worker.stage.images.prepare(suite.tasks)
        done = crew.each(
            suite.tasks, lambda task: work(worker, task), threads, worker.brake, progress
        )
    return tuple(done), suite.skipped
