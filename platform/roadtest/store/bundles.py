"""Tasks and recordings by content hash, so that a planned job needs no file of the user's."""

import zlib
from collections.abc import Iterable, Iterator

import sqlalchemy as sa
from pydantic import BaseModel

from roadtest.episodes.auditing import Audit
from roadtest.episodes.trials import EDITION
from roadtest.store.database import Database
from roadtest.store.tables import AuditRow, BundleRow, EpisodeRow
from roadtest.tasks import Task


def compress(value: BaseModel) -> bytes:
    return zlib.compress(value.model_dump_json().encode(), 3)


def decompress[M: BaseModel](kind: type[M], data: bytes) -> M:
    return kind.model_validate_json(zlib.decompress(data))


def put(db: Database, values: Iterable[tuple[str, BaseModel]]) -> None:
    for content_hash, value in values:
        with db.reading() as session:
            if session.scalar(sa.select(BundleRow.hash).filter_by(hash=content_hash)):
                continue
        row = db.insert(BundleRow).values(hash=content_hash, data=compress(value))
        with db.writing() as session:
            session.execute(row.on_conflict_do_nothing())


def get[M: BaseModel](db: Database, kind: type[M], content_hash: str) -> M:
    with db.reading() as session:
        return decompress(kind, session.get_one(BundleRow, content_hash).data)


def tasks_of(db: Database, job: str) -> Iterator[Task]:
    """Nothing is read until the first is asked for."""
    hashes = sa.select(EpisodeRow.task_hash).filter_by(job=job).distinct()
    with db.reading() as session:
        found = session.scalars(hashes).all()
    for content_hash in found:
        yield get(db, Task, content_hash)


def audited(db: Database, task_hash: str, image: str | None = None) -> Audit | None:
    """The audit by today's trials. Without an image, the gravest that was made in any."""
    wanted = {"task_hash": task_hash, **({"image": image} if image else {})}
    with db.reading() as session:
        stored = session.scalars(sa.select(AuditRow.found).filter_by(**wanted)).all()
    current = (Audit.model_validate(each) for each in stored if each and each["edition"] == EDITION)
    return max(current, key=lambda each: each.unsound is not None, default=None)


def put_audit(db: Database, task_hash: str, image: str, audit: Audit) -> None:
    values = {"flaw": audit.unsound, "found": audit.model_dump(mode="json")}
    row = db.insert(AuditRow).values(task_hash=task_hash, image=image, **values)
    with db.writing() as session:
        session.execute(
            row.on_conflict_do_update(index_elements=["task_hash", "image"], set_=values)
        )
