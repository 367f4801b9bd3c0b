"""Transactions over the store."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import TypeVar

from cryptography.fernet import Fernet
from sqlalchemy.exc import DataError, DBAPIError, IntegrityError, ProgrammingError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from bot.backoff import backoff
from bot.config import Config
from bot.store.cases import Cases
from bot.store.engines import create_engine, migrate
from bot.store.groups import Groups
from bot.store.keys import load_key
from bot.store.reports import Reports
from bot.store.requests import Requests
from bot.store.state import State
from bot.store.tallies import Tallies
from bot.store.tasks import Tasks
from classifiers.errors import InputError

log = logging.getLogger(__name__)
Result = TypeVar("Result")
_LONGEST_WAIT = 5


class UnavailableError(Exception):
    """The database is locked, full or away. The same work may succeed later."""


class Transaction:
    """The repositories, over one connection. All their writes land together, or none does."""

    def __init__(self, connection: AsyncConnection, cipher: Fernet) -> None:
        self.connection = connection
        self.groups = Groups(connection, cipher)
        self.cases = Cases(connection, cipher)
        self.tasks = Tasks(connection, cipher)
        self.requests = Requests(connection, cipher)
        self.reports = Reports(connection, cipher)
        self.tallies = Tallies(connection, cipher)
        self.state = State(connection, cipher)


class Database:
    """Runs one transaction at a time, so never call a platform from inside one."""

    def __init__(self, engine: AsyncEngine, cipher: Fernet) -> None:
        self.engine = engine
        self.on_commit: list[Callable[[Transaction], None]] = []
        self._cipher = cipher
        self._turn = asyncio.Lock()

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        async with self._turn:
            try:
                async with self.engine.begin() as connection:
                    transaction = Transaction(connection, self._cipher)
                    yield transaction
            except (DataError, IntegrityError, ProgrammingError):
                raise
            except (DBAPIError, OSError) as error:
                raise UnavailableError(_cause(error)) from None
            for listener in self.on_commit:
                listener(transaction)

    async def insist(self, work: Callable[[Transaction], Awaitable[Result]]) -> Result:
        """Run work in a transaction, and again for as long as the database is unavailable."""
        attempts = 0
        while True:
            try:
                async with self.transaction() as transaction:
                    return await work(transaction)
            except UnavailableError as error:
                log.error("The database is unavailable, so work is waiting: %s", error)
                await asyncio.sleep(backoff(attempts, _LONGEST_WAIT))
                attempts += 1


@asynccontextmanager
async def open_database(config: Config) -> AsyncIterator[Database]:
    """Open the store, creating or migrating it, and check that the key is its own."""
    engine = None
    try:
        try:
            engine = create_engine(config)
            async with engine.begin() as connection:
                await connection.run_sync(migrate)
                cipher = await _unlock(connection, config)
        except (DBAPIError, OSError) as error:
            place = "database_url" if config.database_url else config.data_dir
            raise InputError(f"cannot open the database at {place}: {_cause(error)}") from None
        yield Database(engine, cipher)
    finally:
        if engine:
            await engine.dispose()


async def _unlock(connection: AsyncConnection, config: Config) -> Fernet:
    state = State(connection, Fernet(Fernet.generate_key()))  # nothing in it is encrypted
    known = (await state.read("key")).get("fingerprint")
    cipher, fingerprint = load_key(config.key_path, known)
    if known is None:
        await state.write("key", {"fingerprint": fingerprint})
    return cipher


def _cause(error: Exception) -> str:
    return " ".join(str(error.orig if isinstance(error, DBAPIError) else error).split())
