"""Transactions over the store."""

import asyncio
import logging
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

from pydantic import ValidationError
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from bot.pacing.loops import halt
from bot.pacing.retry import retry
from bot.store.cases import Cases
from bot.store.changes import Changes
from bot.store.cipher import Cipher
from bot.store.concerns import Concerns
from bot.store.engines import truncate_log
from bot.store.errors import DamagedError, UnavailableError, cause_of, may_pass, shows_damage
from bot.store.groups import Groups
from bot.store.overflow import Overflow
from bot.store.reports import Reports
from bot.store.requests import Requests
from bot.store.retention import Retention
from bot.store.state import State
from bot.store.subscribers import Subscribers
from bot.store.tallies import Tallies
from bot.store.tasks import Tasks

log = logging.getLogger(__name__)
Result = TypeVar("Result")
_LONGEST_WAIT = 5


class Transaction:
    """The repositories, over one connection. All their writes land together, or none does."""

    def __init__(self, connection: AsyncConnection, cipher: Cipher) -> None:
        self.connection = connection
        self.cipher = cipher
        self.erases = False  # if set, SQLite's log is emptied after the commit
        self.groups = Groups(connection, cipher)
        self.changes = Changes(connection, cipher)
        self.subscribers = Subscribers(connection, cipher)
        self.cases = Cases(connection, cipher)
        self.concerns = Concerns(connection, cipher)
        self.tasks = Tasks(connection, cipher)
        self.requests = Requests(connection, cipher)
        self.overflow = Overflow(connection, cipher)
        self.reports = Reports(connection, cipher)
        self.tallies = Tallies(connection, cipher)
        self.state = State(connection)
        self.retention = Retention(connection, cipher)


class Database:
    """Runs one transaction at a time, so never call a platform from inside one."""

    def __init__(self, engine: AsyncEngine, cipher: Cipher, place: str) -> None:
        self.engine = engine
        self.cipher = cipher
        self.on_commit: list[Callable[[Transaction], None]] = []
        self.failed_at = -math.inf  # when it was last unavailable, on the monotonic clock
        self._damage: asyncio.Future[DamagedError] = asyncio.Future()  # set when damage is found
        self._place = place
        self._turn = asyncio.Lock()
        self._purge_owed = False

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        async with self._turn:
            try:
                async with self.engine.begin() as connection:
                    transaction = Transaction(connection, self.cipher)
                    yield transaction
            except (DBAPIError, OSError, ValidationError) as error:
                self._raise_if_unusable(error)
                raise
            for listener in self.on_commit:
                listener(transaction)
        if transaction.erases:
            self._purge_owed = True
            await self.purge_log()

    async def transact(self, work: Callable[[Transaction], Awaitable[Result]]) -> Result:
        """Run work in a transaction, and retry it for as long as the database is unavailable."""

        async def attempt() -> Result:
            async with self.transaction() as transaction:
                return await work(transaction)

        def report(error: BaseException | None, failures: int) -> None:
            if not self._damage.done():  # if it is, the service is stopping and will say why
                log.error("The database is unavailable, so work is waiting: %s", error)

        return await retry(attempt, on=UnavailableError, longest=_LONGEST_WAIT, report=report)

    async def unless_damaged(self, work: Coroutine[Any, Any, None]) -> None:
        """Await some work, but cancel it and raise DamagedError once any query meets damage."""
        working = asyncio.create_task(work)
        watched: list[asyncio.Future[Any]] = [working, self._damage]
        try:
            await asyncio.wait(watched, return_when=asyncio.FIRST_COMPLETED)
            if self._damage.done():
                raise self._damage.result()
            working.result()
        finally:
            await halt(working)

    async def purge_log(self) -> None:
        """Empty SQLite's write-ahead log, if it may still hold rows that have been erased.

        A backup in progress prevents that. The purge is then left for the next call.
        """
        if self._purge_owed:
            async with self._turn:
                with suppress(DBAPIError):  # the next transaction meets the fault, and reports it
                    self._purge_owed = not await truncate_log(self.engine)

    def _raise_if_unusable(self, error: Exception) -> None:
        # Damage also makes work wait, so that nothing is acknowledged while the service stops.
        if shows_damage(error):
            if not self._damage.done():
                self._damage.set_result(DamagedError(self._place, cause_of(error)))
        elif not may_pass(error):
            return
        self.failed_at = time.monotonic()
        raise UnavailableError(cause_of(error)) from None
