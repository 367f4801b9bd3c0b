"""Find the cases against a member, or by an @handle, without reading all of a group's."""

from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.drop_index("ix_cases_target", "cases")
    op.create_index("ix_cases_target", "cases", ["target", "group_id", "time"])
    op.create_index("ix_cases_handle", "cases", ["handle_id", "group_id", "number"])
