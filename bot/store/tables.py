"""The schema as it stands. A change here needs a migration in `migrations/versions/`.

A `LargeBinary` column always holds something encrypted, and a change of key rewrites it.
"""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
    false,
    text,
)


class _AnyText(TypeDecorator[str]):
    """Text with any NUL replaced, since one NUL would make PostgreSQL refuse a whole batch."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\0", "\N{REPLACEMENT CHARACTER}")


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
    Column("platform", _AnyText, nullable=False),
    Column("chat", _AnyText, nullable=False),
    Column("body", _AnyText, nullable=False),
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
    Column("member", _AnyText, nullable=False, index=True),
    Column("sealed", LargeBinary),
)

subscribers = Table(
    "subscribers",
    metadata,
    _group(),
    Column("member", _AnyText, primary_key=True, index=True),
)

# `body` is the case; the columns beside it repeat the parts that queries need.
cases = Table(
    "cases",
    metadata,
    _group(),
    Column("number", Integer, primary_key=True),
    Column("key", _AnyText, nullable=False),
    Column("author", _AnyText, nullable=False),
    Column("handle_id", _AnyText, nullable=False),  # a keyed hash of its author's @handle
    Column("target", _AnyText),
    Column("time", Double, nullable=False),
    Column("opened_at", Double, nullable=False),
    Column("live", Boolean, nullable=False),
    Column("strike", Boolean, nullable=False),
    Column("status", _AnyText, nullable=False),
    Column("priority", Double, nullable=False),
    Column("body", _AnyText, nullable=False),
    Column("evidence", LargeBinary),
    UniqueConstraint("key", "group_id", name="uq_cases_key"),
    Index("ix_cases_evidence", "opened_at", sqlite_where=_SEALED, postgresql_where=_SEALED),
    Index("ix_cases_time", "group_id", "time"),
    Index("ix_cases_author", "author", "group_id", "time"),
    Index("ix_cases_target", "target", "group_id", "time"),
    Index("ix_cases_handle", "handle_id", "group_id", "number"),
    Index("ix_cases_queue", "status", "group_id", "priority", "number"),
)

reports = Table(
    "reports",
    metadata,
    _group(),
    Column("case", Integer, primary_key=True),
    Column("reporter", _AnyText, primary_key=True, index=True),
    Column("time", Double, nullable=False),
    Column("sealed", LargeBinary),  # what the reporter said, if anything
)

# Health data: `body` is encrypted, and without the key no column says whom a row is about.
concerns = Table(
    "concerns",
    metadata,
    _group(),
    Column("id", _AnyText, primary_key=True),
    Column("time", Double, nullable=False, index=True),
    Column("body", LargeBinary, nullable=False),
    Column("member_hash", _AnyText, index=True),
)

# Counts by day, so that /stats costs the same however many cases there are.
tallies = Table(
    "tallies",
    metadata,
    _group(),
    Column("day", Integer, primary_key=True, index=True),
    Column("measure", _AnyText, primary_key=True),
    Column("name", _AnyText, primary_key=True),
    Column("count", Integer, nullable=False),
)

tasks = Table(
    "tasks",
    metadata,
    Column("id", _Serial, primary_key=True),
    _group(primary_key=False),
    Column("lane", _AnyText, nullable=False),
    Column("rank", Integer, nullable=False),
    Column("kind", _AnyText, nullable=False),
    Column("case", Integer),
    Column("member", _AnyText, nullable=False),
    Column("channel", _AnyText, nullable=False),
    Column("topic", _AnyText, nullable=False),
    Column("message_id", _AnyText, nullable=False),
    Column("note", _AnyText, nullable=False),
    Column("automatic", Boolean, nullable=False),
    Column("once", _AnyText),
    Column("due", Double, nullable=False, index=True),
    Column("attempts", Integer, nullable=False),
    Column("suspended", Boolean, nullable=False, server_default=false()),
    UniqueConstraint("group_id", "once", name="uq_tasks_once"),
    Index("ix_tasks_lane", "group_id", "lane", "rank", "id"),
    Index("ix_tasks_case", "group_id", "case", "lane"),
    sqlite_autoincrement=True,  # with a reused id, finishing an old task would remove a new one
)

# An answered request keeps its row without a `body`, so that a second delivery is recognised.
requests = Table(
    "requests",
    metadata,
    Column("platform", _AnyText, primary_key=True),
    Column("id", _AnyText, primary_key=True),
    Column("time", Double, nullable=False, index=True),
    Column("parked", Boolean, nullable=False),
    Column("body", LargeBinary),
    Column("stage", _AnyText, nullable=False, server_default="new"),
)

overflow = Table(
    "overflow",
    metadata,
    Column("id", _Serial, primary_key=True),
    Column("platform", _AnyText, nullable=False),
    Column("chat", _AnyText, nullable=False),
    Column("time", Double, nullable=False, index=True),
    Column("body", LargeBinary, nullable=False),
    Index("ix_overflow_chat", "platform", "chat", "id"),
    sqlite_autoincrement=True,
)

state = Table(
    "state",
    metadata,
    Column("section", _AnyText, primary_key=True),
    Column("key", _AnyText, primary_key=True),
    Column("value", _AnyText, nullable=False),
)
