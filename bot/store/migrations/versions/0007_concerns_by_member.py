"""Find a member's concerns without decrypting everyone's."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("concerns", sa.Column("member_hash", sa.Text()))
    op.create_index("ix_concerns_member_hash", "concerns", ["member_hash"])
