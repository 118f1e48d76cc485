"""Leases on official servers."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "instances",
        sa.Column("url", sa.Text, primary_key=True),
        sa.Column("holder", sa.Text),
        sa.Column("worker", sa.Text),
        sa.Column("problem", sa.Text),
    )
