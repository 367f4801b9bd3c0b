"""Keep a flood's messages until they are judged, and requests until they are answered."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "overflow",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("platform", sa.Text(), nullable=False),
        sa.Column("chat", sa.Text(), nullable=False),
        sa.Column("time", sa.Double(), nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_overflow_chat", "overflow", ["platform", "chat", "id"])
    op.create_index("ix_overflow_time", "overflow", ["time"])
    op.add_column("requests", sa.Column("stage", sa.Text(), nullable=False, server_default="new"))
