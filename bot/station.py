"""Everything that runs for one platform."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable

from bot.backoff import backoff
from bot.commands.desk import Desk
from bot.commands.table import menu
from bot.core import Core
from bot.intake import Reception
from bot.outbox.dispatcher import Dispatcher
from classifiers.errors import InputError

log = logging.getLogger(__name__)

TICK_SECONDS = 1
DRAIN_SECONDS = 5


class Station:
    """Receives from a platform, answers its requests and carries out what is owed to it."""

    def __init__(self, core: Core) -> None:
        self.core = core
        self._desk = Desk(core)
        self._dispatcher = Dispatcher(core)
        self.reception = Reception(core, self._desk)

    async def run(self) -> None:
        """Work until cancelled, then finish what is in hand. Raise InputError if it never can."""
        await self._desk.recover()
        ticking = asyncio.create_task(_repeat(self._tick, TICK_SECONDS))
        try:
            await self._receive()
        except asyncio.CancelledError:
            await asyncio.wait(
                [draining := asyncio.create_task(self.idle())], timeout=DRAIN_SECONDS
            )
            draining.cancel()
            raise
        finally:
            ticking.cancel()
            await self._desk.stop()
            await self._dispatcher.stop()
            await self.core.platform.close()

    async def idle(self) -> None:
        """Return once nothing is in hand or due."""
        while True:
            await self.reception.idle()
            await self._dispatcher.poll()
            if not (self._desk.busy or self._dispatcher.busy):
                return
            await asyncio.sleep(0.02)

    async def _receive(self) -> None:
        failures = 0
        while True:
            started = time.monotonic()
            try:
                await self.core.platform.run(self.reception, menu())
            except InputError:
                raise
            except Exception:
                log.exception("The connection to %s failed", self.core.platform.name)
            failures = failures + 1 if time.monotonic() - started < 600 else 0
            await asyncio.sleep(backoff(failures, 300))

    async def _tick(self) -> None:
        await self.core.directory.refresh()
        await self._dispatcher.poll()


async def _repeat(work: Callable[[], Awaitable[None]], seconds: float) -> None:
    while True:
        try:
            await work()
        except Exception:
            log.exception("A periodic task failed")
        await asyncio.sleep(seconds)
