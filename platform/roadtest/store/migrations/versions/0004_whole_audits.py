"""All that an audit found. One that was stored without it is made again."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("audits", sa.Column("found", sa.JSON))
