"""The suites that an operator has registered."""

from functools import cache

import sqlalchemy as sa

from roadtest import suites
from roadtest.errors import Conflict, InputError, NotFound
from roadtest.store import bundles, tokens
from roadtest.store.database import Database
from roadtest.store.tables import SuiteRow
from roadtest.suites import Skipped, Suite, TaskLine
from roadtest.tasks import Task
from roadtest_evaluators.frozen import Frozen
from roadtest_evaluators.text import clean


class Listing(Frozen):
    name: str
    tasks: tuple[TaskLine, ...]
    skipped: tuple[Skipped, ...]

    @classmethod
    def of(cls, name: str, suite: Suite) -> "Listing":
        return cls(name=name, tasks=tuple(map(TaskLine.of, suite.tasks)), skipped=suite.skipped)


def add(db: Database, name: str, suite: Suite) -> Listing:
    """Replaces one of that name. Jobs that are planned keep the tasks that they had."""
    if tokens.check_name(name) in suites.built_in_names():
        raise Conflict(f"`{name}` is built in. Choose another name.")
    if not suite.tasks:
        why = "".join(f" {each.task} {each.reason}" for each in suite.skipped[:1])
        raise InputError(f"None of its tasks could be loaded.{why}")
    listing = Listing.of(name, suite)
    bundles.put(db, ((task.content_hash, task) for task in suite.tasks))
    values = {"created": db.now, "contents": listing.model_dump(mode="json")}
    row = db.insert(SuiteRow).values(name=name, **values)
    with db.writing() as session:
        session.execute(row.on_conflict_do_update(index_elements=["name"], set_=values))
    return listing


def remove(db: Database, name: str) -> None:
    named = sa.delete(SuiteRow).filter_by(name=clean(name))
    with db.writing() as session:
        if not session.scalar(named.returning(SuiteRow.name)):
            raise NotFound(f"No suite is registered as `{name}`.")


def listed(db: Database) -> list[Listing]:
    with db.reading() as session:
        rows = session.scalars(sa.select(SuiteRow.contents).order_by(SuiteRow.name))
        return [Listing.model_validate(contents) for contents in rows]


def listed_with_built_in(db: Database) -> list[Listing]:
    return [_built_in(), *listed(db)]


@cache
def _built_in() -> Listing:
    return Listing.of(suites.BUILT_IN, suites.select([], with_paths=False))


def lookup(db: Database, name: str) -> Suite | None:
    """By SUITE, or one of its tasks by SUITE/TASK."""
    suite, slash, only = clean(name).partition("/")
    with db.reading() as session:
        row = session.get(SuiteRow, suite)
    if row is None:
        return None
    listing = Listing.model_validate(row.contents)
    lines = [line for line in listing.tasks if not slash or line.id == only]
    tasks = tuple(bundles.get(db, Task, line.content_hash) for line in lines)
    return Suite(tasks, () if slash else listing.skipped) if tasks else None
