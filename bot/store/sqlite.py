"""Python's own SQLite driver, as an asyncio dialect for SQLAlchemy.

aiosqlite crosses to a thread four times for each statement, which costs more than the statement.
Here a query or a change of rows runs on the event loop. A commit, which waits for the disk, and
upkeep such as a checkpoint run in a thread. SQLite itself never waits for a lock: a statement that
meets one is tried again after an asyncio sleep.
"""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from sqlalchemy import URL, AsyncAdaptedQueuePool, Pool
from sqlalchemy.dialects import registry
from sqlalchemy.dialects.sqlite.base import SQLiteExecutionContext
from sqlalchemy.dialects.sqlite.pysqlite import SQLiteDialect_pysqlite
from sqlalchemy.util import await_only
from tenacity import RetryCallState

from bot.pacing.retry import retry
from bot.store.errors import sqlite_code

DRIVER = "sqlite+rifq"
LOCK_SECONDS = 5  # after which a statement fails as locked

_QUICK = ("SELECT", "INSERT", "UPDATE", "DELETE")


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

    def run(self, call: Callable[[], object], *, quick: bool = False) -> None:
        async def attempt() -> None:
            if quick:
                call()
            else:
                await asyncio.get_running_loop().run_in_executor(self._thread, call)

        await_only(retry(attempt, on=sqlite3.OperationalError, longest=0.2, give_up=_is_hopeless))


def _is_hopeless(state: RetryCallState) -> bool:
    is_locked = state.outcome and sqlite_code(state.outcome.exception()) == sqlite3.SQLITE_BUSY
    return not is_locked or (state.seconds_since_start or 0) >= LOCK_SECONDS


class _Context(SQLiteExecutionContext):
    def create_server_side_cursor(self) -> Any:
        return self.create_default_cursor()  # SQLite reads rows only as they are fetched


class Dialect(SQLiteDialect_pysqlite):
    """Sends every call that can meet a lock or wait for the disk through `_Connection.run`."""

    is_async = True
    supports_statement_cache = True
    supports_server_side_cursors = True
    execution_ctx_cls = _Context

    @classmethod
    def get_pool_class(cls, url: URL) -> type[Pool]:
        return AsyncAdaptedQueuePool

    def connect(self, *arguments: Any, **options: Any) -> Any:
        options["timeout"] = 0
        return sqlite3.connect(*arguments, **options, factory=_Connection)

    def do_execute(self, cursor: Any, statement: str, parameters: Any, context: Any = None) -> None:
        call = partial(cursor.execute, statement, parameters)
        cursor.connection.run(call, quick=statement.startswith(_QUICK))

    def do_executemany(
        self, cursor: Any, statement: str, parameters: Any, context: Any = None
    ) -> None:
        cursor.connection.run(partial(cursor.executemany, statement, parameters), quick=True)

    def do_commit(self, connection: Any) -> None:
        if connection.in_transaction:  # only a write begins one
            connection.run(connection.commit)

    def do_close(self, connection: Any) -> None:
        connection.run(connection.close)


registry.register(DRIVER.replace("+", "."), __name__, Dialect.__name__)
