"""Tasks and recordings by content hash, so that a planned job needs no file of the user's."""

import zlib
from collections.abc import Iterable

import sqlalchemy as sa
from pydantic import BaseModel

from roadtest.store.database import Database
from roadtest.store.tables import AuditRow, BundleRow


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


def audited(db: Database, task_hash: str, image: str) -> tuple[bool, str | None]:
    """Whether the task's rules have been audited, and the flaw that was found."""
    with db.reading() as session:
        row = session.get(AuditRow, (task_hash, image))
        return row is not None, row.flaw if row else None


def put_audit(db: Database, task_hash: str, image: str, flaw: str | None) -> None:
    row = db.insert(AuditRow).values(task_hash=task_hash, image=image, flaw=flaw)
    with db.writing() as session:
        session.execute(row.on_conflict_do_nothing())
