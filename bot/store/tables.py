"""The schema as it stands. A change here needs a migration in `migrations/versions/`.

A `LargeBinary` column always holds something encrypted, and a change of key rewrites it.
"""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    false,
    text,
)

metadata = MetaData()
_Serial = BigInteger().with_variant(Integer(), "sqlite")
_SEALED = text("evidence IS NOT NULL")


def _group(*, primary_key: bool = True) -> Column[int]:
    reference = ForeignKey("groups.id", ondelete="CASCADE")
    return Column("group_id", Integer, reference, primary_key=primary_key, nullable=False)


groups = Table(
    "groups",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("platform", Text, nullable=False),
    Column("chat", Text, nullable=False),
    Column("body", Text, nullable=False),
    Column("changed_at", Double, nullable=False, index=True),
    Column("last_case", Integer, nullable=False, default=0),
    Column("revision", BigInteger, nullable=False, default=0),  # rises when an offence changes
    Column("names", LargeBinary),  # its exempt members' names
    UniqueConstraint("platform", "chat", name="uq_groups_chat"),
    sqlite_autoincrement=True,  # old buttons must never reach a newer group
)

changes = Table(
    "changes",
    metadata,
    _group(),
    Column("number", Integer, primary_key=True),
    Column("member", Text, nullable=False, index=True),
    Column("sealed", LargeBinary),
)

subscribers = Table(
    "subscribers",
    metadata,
    _group(),
    Column("member", Text, primary_key=True, index=True),
)

# `body` is the case; the columns beside it repeat the parts that queries need.
cases = Table(
    "cases",
    metadata,
    _group(),
    Column("number", Integer, primary_key=True),
    Column("key", Text, nullable=False),
    Column("author", Text, nullable=False),
    Column("handle_id", Text, nullable=False),  # a keyed hash of its author's @handle
    Column("target", Text, index=True),
    Column("time", Double, nullable=False),
    Column("opened_at", Double, nullable=False),
    Column("live", Boolean, nullable=False),
    Column("strike", Boolean, nullable=False),
    Column("status", Text, nullable=False),
    Column("priority", Double, nullable=False),
    Column("body", Text, nullable=False),
    Column("evidence", LargeBinary),
    UniqueConstraint("key", "group_id", name="uq_cases_key"),
    Index("ix_cases_evidence", "opened_at", sqlite_where=_SEALED, postgresql_where=_SEALED),
    Index("ix_cases_time", "group_id", "time"),
    Index("ix_cases_author", "author", "group_id", "time"),
    Index("ix_cases_queue", "status", "group_id", "priority", "number"),
)

reports = Table(
    "reports",
    metadata,
    _group(),
    Column("case", Integer, primary_key=True),
    Column("reporter", Text, primary_key=True, index=True),
    Column("time", Double, nullable=False),
    Column("sealed", LargeBinary),  # what the reporter said, if anything
)

# Health data: `body` is encrypted, and no other column says whom a row is about.
concerns = Table(
    "concerns",
    metadata,
    _group(),
    Column("id", Text, primary_key=True),
    Column("time", Double, nullable=False, index=True),
    Column("body", LargeBinary, nullable=False),
)

# Counts by day, so that /stats costs the same however many cases there are.
tallies = Table(
    "tallies",
    metadata,
    _group(),
    Column("day", Integer, primary_key=True, index=True),
    Column("measure", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("count", Integer, nullable=False),
)

tasks = Table(
    "tasks",
    metadata,
    Column("id", _Serial, primary_key=True),
    _group(primary_key=False),
    Column("lane", Text, nullable=False),
    Column("rank", Integer, nullable=False),
    Column("kind", Text, nullable=False),
    Column("case", Integer),
    Column("member", Text, nullable=False),
    Column("channel", Text, nullable=False),
    Column("topic", Text, nullable=False),
    Column("message_id", Text, nullable=False),
    Column("note", Text, nullable=False),
    Column("automatic", Boolean, nullable=False),
    Column("once", Text),
    Column("due", Double, nullable=False, index=True),
    Column("attempts", Integer, nullable=False),
    Column("suspended", Boolean, nullable=False, server_default=false()),
    UniqueConstraint("group_id", "once", name="uq_tasks_once"),
    Index("ix_tasks_lane", "group_id", "lane", "rank", "id"),
    Index("ix_tasks_case", "group_id", "case", "lane"),
    sqlite_autoincrement=True,  # with a reused id, finishing an old task would remove a new one
)

# A finished request keeps its row without a `body`, so that a second delivery is recognised.
requests = Table(
    "requests",
    metadata,
    Column("platform", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("time", Double, nullable=False, index=True),
    Column("parked", Boolean, nullable=False),
    Column("body", LargeBinary),
)

state = Table(
    "state",
    metadata,
    Column("section", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("value", Text, nullable=False),
)
