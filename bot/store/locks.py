"""Locks that allow one process on a SQLite file, or one for each duty on PostgreSQL."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any

from filelock import FileLock, Timeout

from bot.config import Config
from bot.store import postgres
from bot.store.engines import location, sqlite_path
from bot.store.errors import explained
from classifiers.errors import InputError

log = logging.getLogger(__name__)

# A process stops work within five seconds of losing its connection, and the server frees its locks
# after seven. So the old holder of a lock always stops before the new one starts.
CHECK_SECONDS, ANSWER_SECONDS, SILENCE_SECONDS = 1, 4, 7
ABANDONED_SECONDS = 5  # a frozen holder has been silent for longer by the time its lock is freed

_IN_USE = "another Rifq is running on the database at {}: stop it first"
_TAKE = "SELECT pg_try_advisory_lock(hashtext('rifq ' || $1))"
_SHARE = "SELECT pg_try_advisory_lock_shared(hashtext('rifq ' || $1))"
_END_ABANDONED = """
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE (datname, usename) = (current_database(), current_user)
      AND application_name = current_setting('application_name')
      AND xact_start IS NOT NULL AND wait_event = 'ClientRead'
      AND state_change < now() - make_interval(secs => $1)
"""
_STORE = "store"  # shared by the processes that run on it

Work = Callable[[], Coroutine[Any, Any, None]]


@contextmanager
def file_lock(config: Config) -> Iterator[None]:
    """Keep other processes off a SQLite store. The system frees the lock if this one dies."""
    if config.database_url:
        yield
        return
    lock = FileLock(sqlite_path(config).with_suffix(".lock"), mode=0o600)
    with explained(location(config)):
        config.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise InputError(_IN_USE.format(location(config))) from None
    try:
        yield
    finally:
        lock.release()


@asynccontextmanager
async def sole_use(config: Config) -> AsyncIterator[None]:
    """Lock the whole store for an operator's command, or refuse if a bot is running on it."""
    if not config.database_url:
        with file_lock(config):
            yield
        return
    with explained(location(config)):
        connection = await postgres.connect(config.database_url.get_secret_value())
    try:
        if not await connection.fetchval(_TAKE, _STORE):
            raise InputError(_IN_USE.format(location(config)))
        yield
    finally:
        await connection.close()


class Lease:
    """The sole right to some duties, such as a Discord shard. It ends with its connection."""

    def __init__(self, config: Config, duties: Sequence[str]) -> None:
        self._address = config.database_url.get_secret_value()
        self._duties = duties
        self._name = ", ".join(duties)
        self.held = not self._address  # on SQLite, the file lock is all that is needed
        self.standing_by = False  # another process holds it

    async def run(self, work: Work) -> None:
        """Wait for the lease, then run the work. If the lease is lost, cancel it and wait again."""
        if not self._address:
            return await work()
        while True:
            connection = await self._acquire()
            watching = asyncio.create_task(self._watch(connection))
            working = asyncio.create_task(work())
            try:
                await asyncio.wait((watching, working), return_when=asyncio.FIRST_COMPLETED)
                if working.done():
                    return working.result()
            finally:
                working.cancel()
                await asyncio.wait([working])  # it keeps the lease while it winds down
                watching.cancel()
                connection.terminate()
                self.held = False

    async def _acquire(self) -> Any:
        while True:
            connection = None
            try:
                connection = await postgres.connect(self._address)
                await connection.execute(f"SET idle_session_timeout = '{SILENCE_SECONDS}s'")
                while not await self._try(connection):
                    if not self.standing_by:
                        log.info("Standing by: another process has %s", self._name)
                    self.standing_by = True
                    await asyncio.sleep(CHECK_SECONDS)
                # A holder that froze in a transaction would keep its rows locked.
                await connection.execute(_END_ABANDONED, ABANDONED_SECONDS)
                log.info("This process now has %s", self._name)
                self.held = True
                return connection
            except Exception as error:
                log.error("The lock on %s cannot be asked for: %s", self._name, error)
            finally:
                self.standing_by = False
                if connection and not self.held:
                    connection.terminate()
            await asyncio.sleep(CHECK_SECONDS)

    async def _try(self, connection: Any) -> bool:
        """Take all the duties or none."""
        async with asyncio.timeout(ANSWER_SECONDS):
            taken: bool = await connection.fetchval(_SHARE, _STORE)
            for duty in self._duties:
                taken = taken and await connection.fetchval(_TAKE, duty)
            if not taken:
                await connection.execute("SELECT pg_advisory_unlock_all()")
                await connection.execute(_SHARE, _STORE)
        return taken

    async def _watch(self, connection: Any) -> None:
        closed = asyncio.Event()
        connection.add_termination_listener(lambda _: closed.set())
        try:
            while True:
                await connection.execute("SELECT 1", timeout=ANSWER_SECONDS)
                with suppress(TimeoutError):
                    async with asyncio.timeout(CHECK_SECONDS):
                        await closed.wait()
        except Exception:
            log.error("The lock on %s is lost, so this process stops acting", self._name)
            self.held = False
