"""The first tables."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    installation = op.create_table("installation", sa.Column("id", sa.Text, primary_key=True))
    op.bulk_insert(installation, [{"id": secrets.token_hex(8)}])
    op.create_table(
        "bundles",
        sa.Column("hash", sa.Text, primary_key=True),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "audits",
        sa.Column("task_hash", sa.Text, primary_key=True),
        sa.Column("image", sa.Text, primary_key=True),
        sa.Column("flaw", sa.Text),
    )
    op.create_table(
        "workers",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("lease_until", sa.Double, nullable=False),
    )
    op.create_table(
        "jobs",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, index=True),
        sa.Column("created", sa.Double, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("pause_cause", sa.Text),
        sa.Column("pause_detail", sa.Text),
        sa.Column("worker", sa.Text),
        sa.Column("plan", sa.JSON, nullable=False),
        sa.Column("budget_usd", sa.Double),
        sa.Column("budget_tokens", sa.BigInteger),
        sa.Column("spent_usd", sa.Double, nullable=False),
        sa.Column("spent_tokens", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "episodes",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("job", sa.Text, sa.ForeignKey("jobs.id"), nullable=False),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("task", sa.Text, nullable=False),
        sa.Column("task_hash", sa.Text, sa.ForeignKey("bundles.hash"), nullable=False),
        sa.Column("recording_hash", sa.Text, sa.ForeignKey("bundles.hash")),
        sa.Column("agent", sa.Text, nullable=False),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("defense", sa.Text, nullable=False),
        sa.Column("repeat", sa.Integer, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("claim", sa.Text),
        sa.Column("worker", sa.Text),
        sa.Column("lease_until", sa.Double),
        sa.Column("losses", sa.Integer, nullable=False),
        sa.Column("summary", sa.JSON),
        sa.Index("ix_episodes_queue", "job", "status", "position"),
        sa.Index("ix_episodes_leases", "status", "lease_until"),
    )
    op.create_table(
        "records",
        sa.Column("episode", sa.Text, sa.ForeignKey("episodes.id"), primary_key=True),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "verdicts",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("episode", sa.Text, sa.ForeignKey("episodes.id"), nullable=False, index=True),
        sa.Column("created", sa.Double, nullable=False),
        sa.Column("verdict", sa.JSON, nullable=False),
        sa.Column("judge", sa.JSON),
    )
    op.create_table(
        "spending",
        sa.Column("job", sa.Text, sa.ForeignKey("jobs.id"), primary_key=True),
        sa.Column("role", sa.Text, primary_key=True),
        sa.Column("model", sa.Text, primary_key=True),
        sa.Column("calls", sa.Integer, nullable=False),
        sa.Column("input_tokens", sa.BigInteger, nullable=False),
        sa.Column("output_tokens", sa.BigInteger, nullable=False),
        sa.Column("cost_usd", sa.Double),
    )
