"""What came of episodes: their records and verdicts."""

from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.orm import Session

from roadtest.episodes import Record
from roadtest.errors import InputError
from roadtest.models import Model
from roadtest.store import bundles
from roadtest.store.database import Database
from roadtest.store.tables import BundleRow, EpisodeRow, JobRow, RecordRow, SpendingRow, VerdictRow
from roadtest.store.values import Episode, Job, PastVerdict, Spending, Summary
from roadtest_evaluators.text import clean
from roadtest_evaluators.verdict import Verdict


@dataclass(frozen=True)
class Snapshot:
    """A job at one moment."""

    job: Job
    episodes: list[Episode]
    spending: list[Spending]


def snapshot(db: Database, job: str) -> Snapshot:
    episodes = sa.select(EpisodeRow).filter_by(job=job).order_by(EpisodeRow.position)
    spending = (
        sa.select(SpendingRow).filter_by(job=job).order_by(SpendingRow.role, SpendingRow.model)
    )
    with db.reading() as session:
        return Snapshot(
            Job.model_validate(session.get_one(JobRow, job)),
            [Episode.model_validate(row) for row in session.scalars(episodes)],
            [Spending.model_validate(row) for row in session.scalars(spending)],
        )


def episode(db: Database, name: str) -> Episode:
    with db.reading() as session:
        if row := session.get(EpisodeRow, clean(name)):
            return Episode.model_validate(row)
    raise InputError(
        f"There is no episode `{name}`. `roadtest report JOB --all` lists a job's episodes."
    )


def record(db: Database, episode: str) -> Record | None:
    with db.reading() as session:
        row = session.get(RecordRow, episode)
        return bundles.decompress(Record, row.data) if row else None


def screenshot(db: Database, name: str) -> bytes:
    with db.reading() as session:
        return session.get_one(BundleRow, name).data


def verdicts(db: Database, episode: str) -> list[PastVerdict]:
    """Oldest first."""
    rows = sa.select(VerdictRow).filter_by(episode=episode).order_by(VerdictRow.id)
    with db.reading() as session:
        return [PastVerdict.model_validate(row) for row in session.scalars(rows)]


def regraded(db: Database, episode: str, record: Record, verdict: Verdict, judge: Model) -> None:
    with db.writing() as session:
        write_verdict(db, session, episode, record, verdict, judge)


def write_record(db: Database, session: Session, episode: str, record: Record) -> None:
    # In order, so that two episodes with the same pictures cannot deadlock.
    for name, picture in sorted(record.screenshots.items()):
        session.execute(
            db.insert(BundleRow).values(hash=name, data=picture).on_conflict_do_nothing()
        )
    data = {"data": bundles.compress(record)}
    row = db.insert(RecordRow).values(episode=episode, **data)
    session.execute(row.on_conflict_do_update(index_elements=["episode"], set_=data))


def write_verdict(
    db: Database,
    session: Session,
    episode: str,
    record: Record,
    verdict: Verdict,
    judge: Model | None,
) -> None:
    summary = Summary.of(record, verdict).model_dump(mode="json")
    session.execute(
        sa.update(EpisodeRow).filter_by(id=episode).values(status=verdict.status, summary=summary)
    )
    write_record(db, session, episode, record)
    session.execute(
        sa.insert(VerdictRow).values(
            episode=episode,
            created=db.now,
            verdict=verdict.model_dump(mode="json"),
            judge=judge.model_dump(mode="json") if judge and verdict.judgement else None,
        )
    )
