"""Takes in a platform's events. None is acknowledged until all that it calls for is stored.

A batch passes two stages, screening and then storing. Each stage takes one batch at a time, in the
order of arrival, so one batch can be screened in a thread while the one before it is stored.
"""

import asyncio
import logging
import time
from collections import Counter, deque
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from bot.casework import membership
from bot.casework.context import PlatformContext
from bot.commands.queue import CommandQueue
from bot.domain.requests import Request
from bot.pacing.workload import Workload
from bot.platforms.events import AdminsChanged, Blocked, Event, Joined, Left, Migrated
from bot.runtime.overflow import OverflowQueue
from bot.runtime.recording import Distress, LiveRecorder, Suspect
from bot.runtime.screening import LiveScreener, ToStore
from policies.message import Message

log = logging.getLogger(__name__)
Item = TypeVar("Item")

FAILING_COUNT, FAILING_SECONDS = 5, 300


class LiveIntake:
    """Sorts one platform's events into messages to judge, requests, and news of its groups."""

    def __init__(
        self, context: PlatformContext, commands: CommandQueue, overflow: OverflowQueue
    ) -> None:
        self._context, self._commands = context, commands
        self.counts: Counter[str] = Counter()  # of messages, faults and each action
        self._screener = LiveScreener(context, overflow, self.counts)
        self._recorder = LiveRecorder(context, self.counts)
        self._screening, self._storing = asyncio.Lock(), asyncio.Lock()
        self.workload = Workload()
        self._faults: deque[float] = deque(maxlen=FAILING_COUNT)

    @property
    def failing(self) -> bool:
        """Whether errors have made it skip several events in the last few minutes."""
        since = time.monotonic() - FAILING_SECONDS
        return len(self._faults) == FAILING_COUNT and self._faults[0] > since

    def receive(
        self, events: Sequence[Event], positions: dict[str, str] | None = None
    ) -> asyncio.Future[None]:
        self.workload.begin(len(events))
        taking = asyncio.create_task(self._take(events, positions, may_wait=True))
        taking.add_done_callback(lambda _: self.workload.finish(len(events)))
        return asyncio.shield(taking)  # so that a shutdown finishes the batches in hand

    async def judge_now(self, messages: Sequence[Message]) -> None:
        """Judge messages from the overflow, whose turn has come."""
        await self._take(messages, None, may_wait=False)

    async def read_ahead(self, waiting: Sequence[Message]) -> None:
        """Act on any distress in messages from the overflow, before their turn comes."""

        async def read(some: Sequence[Message]) -> None:
            await self._recorder.record_concerns(await self._screener.screen_ahead(some))

        await self._isolating(read, waiting)

    async def positions(self) -> dict[str, str]:
        return await self._context.database.transact(lambda store: store.state.read(self._section))

    async def idle(self) -> None:
        """Return once every batch that has been received is stored."""
        async with self._screening, self._storing:
            pass

    @property
    def _section(self) -> str:
        return f"positions:{self._context.platform.name}"

    async def _take(
        self, events: Sequence[Event], positions: dict[str, str] | None, *, may_wait: bool
    ) -> None:
        to_store: list[ToStore] = []

        async def screen(some: Sequence[Event]) -> None:
            to_store.extend(await self._screen(some, may_wait=may_wait))

        async with self._screening:
            await self._isolating(screen, events)
        async with self._storing:
            await self._isolating(self._store, to_store)
            if positions:
                await self._context.database.transact(
                    lambda store: store.state.write(self._section, positions)
                )

    async def _isolating(
        self, stage: Callable[[Sequence[Item]], Awaitable[None]], batch: Sequence[Item]
    ) -> None:
        """If a batch fails, retry each of its items alone and skip the one that fails."""
        try:
            await stage(batch)
        except Exception:
            if len(batch) == 1:
                log.exception("Skipped a %s that could not be handled", type(batch[0]).__name__)
                self.counts["faults"] += 1
                self._faults.append(time.monotonic())
                return
            for item in batch:
                await self._isolating(stage, [item])

    async def _screen(self, events: Sequence[Event], *, may_wait: bool) -> list[ToStore]:
        messages: list[Message] = []
        to_store: list[ToStore] = []
        for event in events:
            match event:
                case Message():
                    messages.append(event)
                case Request():
                    to_store.append(event)
                case Blocked():
                    to_store += await self._screener.screen_blocked(event.message)
                case _:
                    async with self._storing:  # earlier batches' cases must find their group
                        await self._track_group(event)
        return to_store + await self._screener.screen(messages, may_wait=may_wait)

    async def _store(self, batch: Sequence[ToStore]) -> None:
        await self._recorder.record_concerns([each for each in batch if isinstance(each, Distress)])
        await self._recorder.record_cases([each for each in batch if isinstance(each, Suspect)])
        await self._commands.accept([each for each in batch if isinstance(each, Request)])

    async def _track_group(self, event: Joined | Left | Migrated | AdminsChanged) -> None:
        match event:
            case Joined():
                await membership.join(self._context, event)
            case Left():
                await membership.leave(self._context, event)
            case Migrated():
                await membership.migrate(self._context, event)
            case AdminsChanged():
                self._context.admins.forget(event.chat)
