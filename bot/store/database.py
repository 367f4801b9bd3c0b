"""Transactions over the store."""

import asyncio
import logging
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import TypeVar

from cryptography.fernet import Fernet
from sqlalchemy.exc import DataError, DBAPIError, IntegrityError, ProgrammingError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from bot.config import Config
from bot.retry import retry
from bot.store.cases import Cases
from bot.store.concerns import Concerns
from bot.store.engines import create_engine, migrate
from bot.store.groups import Groups
from bot.store.keys import load_key
from bot.store.reports import Reports
from bot.store.requests import Requests
from bot.store.retention import Retention
from bot.store.state import State
from bot.store.tallies import Tallies
from bot.store.tasks import Tasks
from classifiers.errors import InputError

log = logging.getLogger(__name__)
Result = TypeVar("Result")
_LONGEST_WAIT = 5
_BAD_VALUES = ("22", "54")  # PostgreSQL's classes of error, which its driver leaves untyped


class UnavailableError(Exception):
    """The database is locked, full or away. The same work may succeed later."""


class Transaction:
    """The repositories, over one connection. All their writes land together, or none does."""

    def __init__(self, connection: AsyncConnection, cipher: Fernet) -> None:
        self.connection = connection
        self.groups = Groups(connection, cipher)
        self.cases = Cases(connection, cipher)
        self.concerns = Concerns(connection, cipher)
        self.tasks = Tasks(connection, cipher)
        self.requests = Requests(connection, cipher)
        self.reports = Reports(connection, cipher)
        self.tallies = Tallies(connection, cipher)
        self.state = State(connection, cipher)
        self.retention = Retention(connection, cipher)


class Database:
    """Runs one transaction at a time, so never call a platform from inside one."""

    def __init__(self, engine: AsyncEngine, cipher: Fernet) -> None:
        self.engine = engine
        self.on_commit: list[Callable[[Transaction], None]] = []
        self.failed_at = -math.inf  # when it was last unavailable, on the monotonic clock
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
                if (getattr(_origin(error), "sqlstate", None) or "").startswith(_BAD_VALUES):
                    raise
                self.failed_at = time.monotonic()
                raise UnavailableError(_cause(error)) from None
            for listener in self.on_commit:
                listener(transaction)

    async def transact(self, work: Callable[[Transaction], Awaitable[Result]]) -> Result:
        """Run work in a transaction, and again for as long as the database is unavailable."""

        async def attempt() -> Result:
            async with self.transaction() as transaction:
                return await work(transaction)

        def report(error: BaseException | None, failures: int) -> None:
            log.error("The database is unavailable, so work is waiting: %s", error)

        return await retry(attempt, on=UnavailableError, longest=_LONGEST_WAIT, report=report)


@asynccontextmanager
async def open_database(config: Config) -> AsyncIterator[Database]:
    """Open the store, creating or migrating it, and check that the key is its own."""
    async with opened(config) as engine:
        with explained(location(config)):
            async with engine.begin() as connection:
                await connection.run_sync(migrate)
                cipher = await unlock(connection, config)
        yield Database(engine, cipher)


@asynccontextmanager
async def opened(config: Config) -> AsyncIterator[AsyncEngine]:
    """Reach the store as it is."""
    with explained(location(config)):
        engine = create_engine(config)
    try:
        yield engine
    finally:
        await engine.dispose()


def location(config: Config) -> str:
    return "database_url" if config.database_url else str(config.data_dir)


@contextmanager
def explained(place: object) -> Iterator[None]:
    """Put a driver's error in one line for the operator."""
    try:
        yield
    except (DBAPIError, OSError) as error:
        raise InputError(f"cannot use the database at {place}: {_cause(error)}") from None


async def key_fingerprint(connection: AsyncConnection) -> str | None:
    return (await _plain_state(connection).read("key")).get("fingerprint")


async def unlock(connection: AsyncConnection, config: Config, *, anew: bool = False) -> Fernet:
    known = None if anew else await key_fingerprint(connection)
    cipher, fingerprint = load_key(config.key_path, known)
    if known is None:
        await _plain_state(connection).write("key", {"fingerprint": fingerprint})
    return cipher


def _plain_state(connection: AsyncConnection) -> State:
    return State(connection, Fernet(Fernet.generate_key()))  # nothing in it is encrypted


def _origin(error: Exception) -> BaseException | None:
    return error.orig if isinstance(error, DBAPIError) else error


def _cause(error: Exception) -> str:
    said = getattr(error, "strerror", None) or str(_origin(error))
    return " ".join(said.split()) or type(error).__name__
