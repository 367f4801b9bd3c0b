"""Everything that runs for one platform."""

import asyncio
import logging
import time
from contextlib import suppress
from functools import partial

from bot import clock
from bot.casework.context import PlatformContext
from bot.casework.held import resume_holds
from bot.commands.menu import menu
from bot.commands.queue import CommandQueue
from bot.outbox.dispatcher import Dispatcher
from bot.pacing.loops import halt, repeat
from bot.pacing.retry import retry
from bot.platforms.base import TransientError
from bot.runtime.heartbeat import Heartbeat
from bot.runtime.intake import LiveIntake
from bot.runtime.overflow import OverflowQueue
from bot.store.locks import Lease
from classifiers.errors import InputError

log = logging.getLogger(__name__)

TICK_SECONDS = 1
HANDOVER_SECONDS = 3  # for an adapter to hand over what it has queued
DRAIN_SECONDS = 5
DEAF_SECONDS = 30  # longer than a routine reconnection
STEADY_SECONDS = 600  # after a connection this long, the retry waits start small again
_GLANCE_SECONDS = 0.02


class PlatformRunner:
    """Receives from a platform, answers its requests and carries out what is owed to it."""

    def __init__(self, context: PlatformContext) -> None:
        self.context = context
        self._lease = Lease(context.config, context.platform.duties)
        self._heartbeat = Heartbeat(context)
        self._commands = CommandQueue(context)
        self._overflow = OverflowQueue(context)
        self.intake = LiveIntake(context, self._commands, self._overflow)
        self._dispatcher = Dispatcher(context, self.intake.workload)
        self._stopped = False

    @property
    def active(self) -> bool:
        return self._lease.held and not self._stopped

    @property
    def problem(self) -> str | None:
        """Say what is wrong, or None if it is working or waiting as a standby."""
        if self._stopped:
            return "stopped; the log says why"
        if self._lease.standing_by:
            return None
        if not self.active or time.monotonic() - self._heartbeat.heard_at > DEAF_SECONDS:
            return "not receiving messages"
        if self.intake.failing:
            return "messages cannot be judged"
        if limited := self._dispatcher.rate_limited:
            return f"rate limits keep holding up sanctions in {limited} of the groups"
        return None

    async def run(self) -> None:
        """Work until cancelled, then finish calls in progress. Bad settings raise InputError."""
        try:
            await self._lease.run(self._work)
        finally:
            self._stopped = True

    async def idle(self) -> None:
        """Return once no work is in progress or due."""
        while self.active:
            await self.intake.idle()
            await self._heartbeat.beat()
            await self._dispatcher.poll()
            if not (self._overflow.busy or self._commands.busy or self._dispatcher.busy):
                return
            await asyncio.sleep(_GLANCE_SECONDS)

    async def _work(self) -> None:
        await self.context.groups.refresh()  # another process may have been active until now
        await resume_holds(self.context, clock.now())
        await self._commands.recover()
        await self._overflow.recover()
        self._dispatcher.start()
        ticking = asyncio.create_task(repeat(self._tick, TICK_SECONDS))
        judge_overflow = partial(self._overflow.work_through, self.intake)
        judging = asyncio.create_task(repeat(judge_overflow, TICK_SECONDS))
        receiving = asyncio.create_task(self._receive())
        try:
            await asyncio.shield(receiving)
        except asyncio.CancelledError:
            if self._lease.held:
                await halt(judging)
                await halt(receiving, patience=HANDOVER_SECONDS)
                with suppress(TimeoutError):
                    await self._drain()
            raise
        finally:
            await asyncio.gather(halt(ticking, judging, receiving), self._dispatcher.stop())
            await self._commands.stop()
            await self.context.platform.close()

    async def _drain(self) -> None:
        """Wait for calls in progress. Queued posts are stored, and go out after the next start."""
        async with asyncio.timeout(DRAIN_SECONDS):
            await self.intake.idle()
            while self._lease.held and (self._commands.busy or self._dispatcher.acting):  # noqa: ASYNC110
                await asyncio.sleep(_GLANCE_SECONDS)

    async def _receive(self) -> None:
        while True:
            await retry(self._stay_connected, on=TransientError, longest=300)

    async def _stay_connected(self) -> None:
        """Receive until the connection ends, and raise TransientError if it ended early."""
        started = time.monotonic()
        try:
            await self.context.platform.run(self.intake, menu())
        except InputError:
            raise
        except Exception:
            log.exception("The connection to %s failed", self.context.platform.name)
        if time.monotonic() - started < STEADY_SECONDS:
            raise TransientError

    async def _tick(self) -> None:
        self.context.judge.forget_old(clock.now())
        await self.context.groups.refresh()
        await self._dispatcher.poll()
        await self._heartbeat.beat()
