"""Screenshots, and what the service needs: tokens, suites, schedules and shared limits."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _widen_the_first_tables()
    _create_the_new_tables()


def _column(name: str, kind: Any, *more: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, *more, **{"nullable": False, **options})


def _key(name: str, *more: Any) -> sa.Column[Any]:
    return _column(name, sa.Text, *more, primary_key=True)


def _widen_the_first_tables() -> None:
    op.add_column("workers", _column("host", sa.Text, server_default=""))
    op.add_column("workers", _column("slots", sa.Integer, server_default="0"))
    for column in (
        _column("served", sa.Boolean, server_default=sa.false()),
        sa.Column("submitter", sa.Text),
        sa.Column("parallel", sa.Integer),
        sa.Column("idempotency_key", sa.Text),
        sa.Column("request_hash", sa.Text),
        _column("generation", sa.Integer, server_default="0"),
        _column("last_offer", sa.Double, server_default="0"),
        _column("events", sa.Integer, server_default="0"),
    ):
        op.add_column("jobs", column)
    op.add_column("episodes", sa.Column("outcome", sa.Text))
    op.add_column("episodes", sa.Column("event", sa.Integer))
    summary = sa.column("summary", sa.JSON)
    episodes = sa.table("episodes", summary, sa.column("outcome"), sa.column("event"))
    filled = {"outcome": summary["outcome"].as_string(), "event": sa.column("position")}
    op.execute(episodes.update().where(summary.is_not(None)).values(filled))
    op.execute("UPDATE jobs SET events = (SELECT count(*) FROM episodes WHERE job = jobs.id)")
    op.create_index("ix_jobs_idempotency", "jobs", ["idempotency_key"], unique=True)
    op.create_index("ix_jobs_created", "jobs", ["created"])
    op.create_index("ix_jobs_status", "jobs", ["status"])
    op.create_index("ix_episodes_order", "episodes", ["job", "position"])
    ended = sa.text("event IS NOT NULL")
    op.create_index(
        "ix_episodes_events",
        "episodes",
        ["job", "event"],
        sqlite_where=ended,
        postgresql_where=ended,
    )


def _create_the_new_tables() -> None:
    op.create_table(
        "screenshots",
        _key("episode", sa.ForeignKey("episodes.id")),
        _key("hash"),
        _column("data", sa.LargeBinary),
    )
    op.create_table(
        "regrades",
        _key("job", sa.ForeignKey("jobs.id")),
        _column("order", sa.JSON),
        _column("after_event", sa.Integer),
        _column("status", sa.Text),
        sa.Column("worker", sa.Text),
        sa.Column("problem", sa.Text),
    )
    op.create_table(
        "permits",
        _key("name"),
        _key("holder"),
        _column("number", sa.BigInteger),
        _column("worker", sa.Text),
    )
    op.create_table("moments", _key("name"), _column("at", sa.Double))
    op.create_table(
        "tokens",
        _key("hash"),
        _column("name", sa.Text),
        _column("role", sa.Text),
        _column("created", sa.Double),
        sa.Column("revoked", sa.Double),
    )
    op.create_table(
        "suites", _key("name"), _column("created", sa.Double), _column("contents", sa.JSON)
    )
    op.create_table(
        "schedules",
        _key("name"),
        _column("recurrence", sa.JSON),
        _column("configured", sa.Boolean),
        sa.Column("due", sa.Double),
        sa.Column("baseline", sa.Text, sa.ForeignKey("jobs.id")),
    )
    op.create_table(
        "sweeps",
        _key("id"),
        _column("schedule", sa.Text, sa.ForeignKey("schedules.name")),
        _column("slot", sa.Double),
        _column("manual", sa.Boolean),
        _column("status", sa.Text, index=True),
        _column("detail", sa.Text),
        *(sa.Column(name, sa.Text) for name in ("job", "confirmation", "baseline")),
        sa.Index("ix_sweeps_slots", "schedule", "slot", "manual", unique=True),
    )
    op.create_table(
        "alerts",
        _key("id"),
        _column("created", sa.Double),
        _column("message", sa.JSON),
        _column("attempts", sa.Integer),
        sa.Column("due", sa.Double, index=True),
        sa.Column("problem", sa.Text),
    )
