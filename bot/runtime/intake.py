"""Takes in a platform's events. None is acknowledged until all that it calls for is stored."""

import asyncio
import logging
import time
from collections import Counter, deque
from collections.abc import Callable

from bot.casework import membership
from bot.casework.context import PlatformContext
from bot.commands.queue import CommandQueue
from bot.domain.requests import Request
from bot.platforms.events import AdminsChanged, Blocked, Event, Joined, Left, Migrated
from bot.runtime.long_messages import LongMessageQueue
from bot.runtime.moderation import Moderation
from policies.message import Message

log = logging.getLogger(__name__)

# A platform hands over this many at once only when more are waiting.
_FULL_BATCH = 100
_BEHIND_SECONDS = 0.25

FAILING_COUNT, FAILING_SECONDS = 5, 300

MustWait = Callable[[Message], bool]


class LiveIntake:
    """Sorts one platform's events into messages to judge, requests, and news of its groups."""

    def __init__(
        self, context: PlatformContext, commands: CommandQueue, long_messages: LongMessageQueue
    ) -> None:
        self._context, self._commands, self._long_messages = context, commands, long_messages
        self.counts: Counter[str] = Counter()  # of messages, faults and each action
        self._moderation = Moderation(context, self.counts)
        self._turn = asyncio.Lock()
        self._behind_until = 0.0
        self._faults: deque[float] = deque(maxlen=FAILING_COUNT)

    @property
    def failing(self) -> bool:
        """Whether errors have made it skip several events in the last few minutes."""
        since = time.monotonic() - FAILING_SECONDS
        return len(self._faults) == FAILING_COUNT and self._faults[0] > since

    async def receive(self, events: list[Event], positions: dict[str, str] | None = None) -> None:
        # Shielded, so that a shutdown finishes the batch in hand.
        await asyncio.shield(self._receive(events, positions))

    async def judge_now(self, message: Message) -> None:
        """Judge a long message whose turn has come."""
        async with self._turn:
            await self._take_or_isolate([message], must_wait=lambda _: False)

    async def positions(self) -> dict[str, str]:
        return await self._context.database.transact(lambda store: store.state.read(self._section))

    def is_behind(self) -> bool:
        return time.monotonic() < self._behind_until

    async def idle(self) -> None:
        async with self._turn:
            pass

    @property
    def _section(self) -> str:
        return f"positions:{self._context.platform.name}"

    async def _receive(self, events: list[Event], positions: dict[str, str] | None) -> None:
        async with self._turn:
            if len(events) >= _FULL_BATCH:
                self._behind_until = time.monotonic() + _BEHIND_SECONDS
            await self._take_or_isolate(events, self._long_messages.must_wait)
            if positions:
                await self._context.database.transact(
                    lambda store: store.state.write(self._section, positions)
                )

    async def _take_or_isolate(self, events: list[Event], must_wait: MustWait) -> None:
        """If the batch fails, retry each event alone and skip the one that fails."""
        try:
            await self._take(events, must_wait)
        except Exception:
            if len(events) == 1:
                log.exception("Skipped a %s that could not be handled", type(events[0]).__name__)
                self.counts["faults"] += 1
                self._faults.append(time.monotonic())
                return
            for event in events:
                await self._take_or_isolate([event], must_wait)

    async def _take(self, events: list[Event], must_wait: MustWait) -> None:
        messages: list[Message] = []
        requests: list[Request] = []
        for event in events:
            match event:
                case Message():
                    messages.append(event)
                case Request():
                    requests.append(event)
                case Blocked():
                    await self._moderation.check_for_distress(event.message)
                case _:
                    await self._track_group(event)
        if messages:
            remainder = await self._moderation.moderate(messages, must_wait)
            requests += remainder.requests
            if remainder.waiting:
                await self._long_messages.add(remainder.waiting)
        if requests:
            await self._commands.accept(requests)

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
