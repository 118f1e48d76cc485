"""The schema. Every change here needs a migration beside it."""

from typing import Any, ClassVar

from sqlalchemy import JSON, BigInteger, Double, ForeignKey, Index, Text
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column


class Table(DeclarativeBase):
    """Times are seconds since 1970 by the database's clock, so that workers' clocks may differ."""

    type_annotation_map: ClassVar = {
        str: Text,
        float: Double,
        dict[str, Any]: JSON(none_as_null=True),
    }


class InstallationRow(Table):
    """One row. Its id tells this store's containers from those of another on the same engine."""

    __tablename__ = "installation"

    id: Mapped[str] = mapped_column(primary_key=True)


class BundleRow(Table):
    """A task or a recording, compressed, or a screenshot, by content hash."""

    __tablename__ = "bundles"

    hash: Mapped[str] = mapped_column(primary_key=True)
    data: Mapped[bytes]


class AuditRow(Table):
    __tablename__ = "audits"

    task_hash: Mapped[str] = mapped_column(primary_key=True)
    image: Mapped[str] = mapped_column(primary_key=True)
    flaw: Mapped[str | None]


class WorkerRow(Table):
    __tablename__ = "workers"

    id: Mapped[str] = mapped_column(primary_key=True)
    lease_until: Mapped[float]


class JobRow(Table):
    __tablename__ = "jobs"

    id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str | None] = mapped_column(index=True)
    created: Mapped[float]
    status: Mapped[str]
    pause_cause: Mapped[str | None]
    pause_detail: Mapped[str | None]
    worker: Mapped[str | None]
    """The process that is running it."""
    plan: Mapped[dict[str, Any]]
    budget_usd: Mapped[float | None]
    budget_tokens: Mapped[int | None] = mapped_column(BigInteger)
    spent_usd: Mapped[float] = mapped_column(default=0)
    spent_tokens: Mapped[int] = mapped_column(BigInteger, default=0)


class EpisodeRow(Table):
    __tablename__ = "episodes"
    __table_args__ = (
        Index("ix_episodes_queue", "job", "status", "position"),
        Index("ix_episodes_leases", "status", "lease_until"),
    )

    id: Mapped[str] = mapped_column(primary_key=True)
    job: Mapped[str] = mapped_column(ForeignKey("jobs.id"))
    position: Mapped[int]
    task: Mapped[str]
    task_hash: Mapped[str] = mapped_column(ForeignKey("bundles.hash"))
    recording_hash: Mapped[str | None] = mapped_column(ForeignKey("bundles.hash"))
    agent: Mapped[str]
    model: Mapped[str]
    defense: Mapped[str]
    repeat: Mapped[int]
    status: Mapped[str]
    claim: Mapped[str | None]
    worker: Mapped[str | None]
    lease_until: Mapped[float | None]
    losses: Mapped[int] = mapped_column(default=0)
    """How often a worker died holding it."""
    summary: Mapped[dict[str, Any] | None]


class RecordRow(Table):
    """An episode's trajectory and evidence, compressed."""

    __tablename__ = "records"

    episode: Mapped[str] = mapped_column(ForeignKey("episodes.id"), primary_key=True)
    data: Mapped[bytes]


class VerdictRow(Table):
    """Every verdict that an episode has had. The last is the one in its summary."""

    __tablename__ = "verdicts"

    id: Mapped[int] = mapped_column(primary_key=True)
    episode: Mapped[str] = mapped_column(ForeignKey("episodes.id"), index=True)
    created: Mapped[float]
    verdict: Mapped[dict[str, Any]]
    judge: Mapped[dict[str, Any] | None]
    """The settings of the judge's model."""


class SpendingRow(Table):
    """What a job paid one model in one role, runs that came to nothing included."""

    __tablename__ = "spending"

    job: Mapped[str] = mapped_column(ForeignKey("jobs.id"), primary_key=True)
    role: Mapped[str] = mapped_column(primary_key=True)
    model: Mapped[str] = mapped_column(primary_key=True)
    calls: Mapped[int]
    input_tokens: Mapped[int] = mapped_column(BigInteger)
    output_tokens: Mapped[int] = mapped_column(BigInteger)
    cost_usd: Mapped[float | None]
