"""Copying a whole store into another, of either kind."""

from collections.abc import Mapping

from sqlalchemy import ColumnElement, Table, delete, false, func, insert, select, text, true
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from bot.store.schema import is_current, migrate
from bot.store.tables import cases, concerns, groups, metadata, overflow, requests, tasks
from classifiers.errors import InputError

# A backup would keep distress past its seven days, and any text that still waits may hold some.
_BACKED_UP_IF: Mapping[Table, ColumnElement[bool]] = {
    concerns: false(),
    overflow: false(),
    requests: requests.c.body.is_(None),
}
_ROWS_AT_ONCE = 2_000
_NUMBERED = (groups, tasks, overflow)
_SEQUENCE = "pg_get_serial_sequence(:table, 'id')"


async def copy_store(
    source: AsyncEngine, destination: AsyncEngine, *, as_backup: bool = False
) -> tuple[int, int]:
    """Copy a snapshot in one transaction, and return how many groups and cases it holds."""
    wanted = _BACKED_UP_IF if as_backup else {}
    async with source.connect() as reading, destination.begin() as writing:
        await reading.exec_driver_sql(
            "BEGIN" if _is_sqlite(reading) else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
        )
        if not await reading.run_sync(is_current):
            raise InputError("the database is empty or of an older Rifq: start `rifq run` first")
        await writing.run_sync(migrate)
        if await _count(writing, groups):
            raise InputError(
                "the destination already holds groups, and nothing is overwritten: "
                "move rifq.db* out of data_dir, or name an empty PostgreSQL database"
            )
        for table in metadata.sorted_tables:
            await writing.execute(delete(table))  # a bot with no groups still stores bookmarks
            async with reading.stream(select(table).where(wanted.get(table, true()))) as rows:
                async for some in rows.mappings().partitions(_ROWS_AT_ONCE):
                    await writing.execute(insert(table), list(map(dict, some)))
        for table in _NUMBERED:
            await _continue_from(writing, table, await _last_id(reading, table))
        return await _count(writing, groups), await _count(writing, cases)


def _is_sqlite(connection: AsyncConnection) -> bool:
    return connection.dialect.name == "sqlite"


async def _count(connection: AsyncConnection, table: Table) -> int:
    return await connection.scalar(select(func.count()).select_from(table)) or 0


async def _last_id(connection: AsyncConnection, table: Table) -> int:
    """Return the last id given out. None is reused, since old buttons name removed groups."""
    query = (
        "SELECT seq FROM sqlite_sequence WHERE name = :table"
        if _is_sqlite(connection)
        else f"SELECT pg_sequence_last_value({_SEQUENCE})"
    )
    return await connection.scalar(text(query), {"table": table.name}) or 0


async def _continue_from(connection: AsyncConnection, table: Table, last: int) -> None:
    statements = (
        (
            "DELETE FROM sqlite_sequence WHERE name = :table",
            "INSERT INTO sqlite_sequence VALUES (:table, :last)",
        )
        if _is_sqlite(connection)
        else (f"SELECT setval({_SEQUENCE}, CAST(:last AS bigint) + 1, false)",)
    )
    for statement in statements:
        await connection.execute(text(statement), {"table": table.name, "last": last})
