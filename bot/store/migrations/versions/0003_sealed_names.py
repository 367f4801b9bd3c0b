"""Make room for encrypted names and hashed handles, and let tasks be suspended.

A backup can be restored before its key is in place, so nothing is encrypted here.
`bot/store/sealing.py` does that when the database is next opened with its key.
"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    body_as_bytes = "CAST(body AS BLOB)" if is_sqlite else "convert_to(body, 'UTF8')"
    op.add_column("changes", sa.Column("sealed", sa.LargeBinary()))
    op.execute(f"UPDATE changes SET sealed = {body_as_bytes}")
    op.drop_column("changes", "body")
    op.add_column("groups", sa.Column("names", sa.LargeBinary()))
    op.alter_column("cases", "author_handle", new_column_name="handle_id")
    op.add_column(
        "tasks", sa.Column("suspended", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.execute("INSERT INTO state SELECT 'owed', 'sealing', 'yes' FROM groups LIMIT 1")
