"""The running bot: one process, one store, and a runner for each platform."""

import asyncio
import gc
import logging
import signal
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass

from bot import clock
from bot.casework.context import PlatformContext
from bot.config import NO_TOKEN, Config, openness
from bot.judging.judge import Judge
from bot.logs import start_logging
from bot.pacing.loops import halt, repeat
from bot.platforms.admin_cache import AdminCache
from bot.platforms.registry import enabled_platforms
from bot.runtime.housekeeping import Housekeeper
from bot.runtime.runner import TICK_SECONDS, PlatformRunner
from bot.store.database import Database
from bot.store.group_cache import GroupCache
from bot.store.locks import file_lock
from bot.store.opening import open_database
from classifiers.classifier import Classifier
from classifiers.errors import InputError
from classifiers.lexicon import shipped_lexicon

log = logging.getLogger(__name__)

STOP_SECONDS = 15  # more than a runner takes to finish what is in hand


@dataclass(frozen=True, slots=True)
class Service:
    """A bot that is running."""

    database: Database
    housekeeper: Housekeeper
    runners: dict[PlatformRunner, asyncio.Task[None]]

    async def idle(self) -> None:
        """Return once no work is in progress or due."""
        await self.housekeeper.sweep_if_due()
        for runner in self.runners:
            await runner.idle()

    async def failure(self) -> None:
        """Wait until the database is found damaged or no platform works, and raise that."""
        await self.database.unless_damaged(self._last_platform_failure())

    async def _last_platform_failure(self) -> None:
        """Log each platform that stops while another still works."""
        working = set(self.runners.values())
        while working:
            failed, working = await asyncio.wait(working, return_when=asyncio.FIRST_COMPLETED)
            for task in failed:
                if not working and len(failed) == 1:
                    task.result()
                error = task.exception()
                expected = isinstance(error, InputError)
                log.error(
                    "One platform has stopped: %s",
                    error if expected else "an internal error",
                    exc_info=None if expected else error,
                )
        raise InputError("no platform is left running")


def serve(config: Config) -> None:
    """Run until SIGTERM or Ctrl-C."""
    start_logging(config.secrets)
    try:
        with suppress(KeyboardInterrupt, asyncio.CancelledError):
            asyncio.run(_serve(config))
    except InputError:
        raise
    except Exception:  # Python would print its message, which might quote a member
        log.exception("Rifq has crashed")
        raise InputError("stopped by an internal error; please report the lines above") from None


async def _serve(config: Config) -> None:
    main = asyncio.current_task()
    loop = asyncio.get_running_loop()

    def stop(*_: object) -> None:
        if main and not main.cancelling():  # a second signal must not interrupt the shutdown
            loop.call_soon_threadsafe(main.cancel)

    signal.signal(signal.SIGTERM, stop)
    async with running(config) as service:
        _shorten_collections()
        await service.failure()


def _shorten_collections() -> None:
    """A garbage collection holds up deletions, so most should look at only a few new objects."""
    gc.freeze()  # what start-up made lasts for good
    gc.set_threshold(2_000, 4, 200)


@asynccontextmanager
async def running(config: Config, classifier: Classifier | None = None) -> AsyncIterator[Service]:
    registrations = enabled_platforms(config).values()
    if not registrations:
        raise InputError(NO_TOKEN)
    clock.restart()
    async with AsyncExitStack() as stack:
        stack.enter_context(file_lock(config))
        classifier = classifier or Classifier.load(config.model)
        shipped_lexicon()  # built now, or the first messages would wait for it
        database = await stack.enter_async_context(open_database(config))
        groups = GroupCache(database)
        await database.unless_damaged(groups.refresh())
        platforms = [each.create_adapter() for each in registrations]
        runners = [
            PlatformRunner(
                PlatformContext(
                    config,
                    database,
                    groups,
                    Judge(classifier, database.cipher.digest),
                    platform,
                    AdminCache(platform),
                )
            )
            for platform in platforms
        ]
        if config.monitoring.port:
            from bot.runtime.monitoring import monitored

            await stack.enter_async_context(monitored(config.monitoring, database, runners))
        log.info("Open to %s", openness(config))
        housekeeper = Housekeeper(config, database, groups)
        sweeping = asyncio.create_task(repeat(housekeeper.sweep_if_due, TICK_SECONDS))
        tasks = {runner: asyncio.create_task(runner.run()) for runner in runners}
        try:
            yield Service(database, housekeeper, tasks)
        finally:
            await asyncio.gather(halt(sweeping), halt(*tasks.values(), patience=STOP_SECONDS))
