"""Python's own SQLite driver, as an asyncio dialect for SQLAlchemy.

aiosqlite crosses to a thread four times for each statement, which costs more than the statement.
Here, only what may wait for a lock or for the disk crosses: a transaction's first write, its
commit, and upkeep such as a checkpoint. With a write-ahead log, a reader waits for no lock.
"""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from sqlalchemy import URL, AsyncAdaptedQueuePool, Pool
from sqlalchemy.dialects import registry
from sqlalchemy.dialects.sqlite.base import SQLiteExecutionContext
from sqlalchemy.dialects.sqlite.pysqlite import SQLiteDialect_pysqlite
from sqlalchemy.util import await_only

DRIVER = "sqlite+rifq"


class _Cursor(sqlite3.Cursor):
    async def _async_soft_close(self) -> None:
        """SQLAlchemy asks this of an asyncio cursor, though this one can close without waiting."""


class _Connection(sqlite3.Connection):
    """Has one thread, so a call that outlives its cancelled task ends before the next begins."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._thread = ThreadPoolExecutor(1)

    def cursor(self, factory: Any = _Cursor) -> Any:
        return super().cursor(factory)

    def run(self, call: Callable[..., object], *arguments: object, may_wait: bool) -> None:
        # SQLAlchemy insists that each statement awaits something, even one that never waits.
        await_only(self._run(call, arguments, may_wait))

    async def _run(
        self, call: Callable[..., object], arguments: tuple[object, ...], may_wait: bool
    ) -> None:
        if may_wait:
            await asyncio.get_running_loop().run_in_executor(self._thread, call, *arguments)
        else:
            call(*arguments)


class _Context(SQLiteExecutionContext):
    def create_server_side_cursor(self) -> Any:
        return self.create_default_cursor()  # SQLite reads rows only as they are fetched


class Dialect(SQLiteDialect_pysqlite):
    """Runs a statement on the event loop, unless it may have to wait."""

    is_async = True
    supports_statement_cache = True
    supports_server_side_cursors = True
    execution_ctx_cls = _Context

    @classmethod
    def get_pool_class(cls, url: URL) -> type[Pool]:
        return AsyncAdaptedQueuePool

    def connect(self, *arguments: Any, **options: Any) -> Any:
        return sqlite3.connect(*arguments, **options, factory=_Connection)

    def do_execute(self, cursor: Any, statement: str, parameters: Any, context: Any = None) -> None:
        _execute(cursor.connection, cursor.execute, statement, parameters)

    def do_executemany(
        self, cursor: Any, statement: str, parameters: Any, context: Any = None
    ) -> None:
        _execute(cursor.connection, cursor.executemany, statement, parameters)

    def do_commit(self, connection: Any) -> None:
        connection.run(connection.commit, may_wait=connection.in_transaction)

    def do_close(self, connection: Any) -> None:
        connection.run(connection.close, may_wait=True)


def _execute(connection: _Connection, call: Callable[..., object], sql: str, values: Any) -> None:
    is_free = connection.in_transaction or sql.startswith("SELECT")
    connection.run(call, sql, values, may_wait=not is_free)


registry.register(DRIVER.replace("+", "."), __name__, Dialect.__name__)
