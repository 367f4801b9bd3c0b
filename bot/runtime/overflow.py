"""Messages that wait in the store to be judged, so that one group's flood delays no other group.

A long message costs as much as a few hundred ordinary ones, and an insult as much as ten. Telegram
delivers all groups' messages in one stream, so the only way past a flood of either is to store it,
and judge it later.
"""

import asyncio
import time
from collections import Counter, OrderedDict
from collections.abc import Awaitable, Callable, Iterable, Sequence

from cachetools import TTLCache

from bot.casework.context import PlatformContext
from bot.pacing.rate_limit import RateLimit
from policies.message import Message

LONG = 500  # characters
# What a group may have judged on arrival, counted by when it was written.
LONG_AT_ONCE, LONG_A_SECOND = 5, 2
RAID = 25  # suspects from one chat in one batch
RAID_SECONDS = 1  # for which that chat's next messages are stored
TURN_MESSAGES, TURN_CHARACTERS = 50, 2_000
_LONGEST_REST = 0.1  # a longer turn was spent waiting, not working

Judging = Callable[[Sequence[Message]], Awaitable[None]]


class OverflowQueue:
    """Chats take turns. Short messages pass a chat's long ones, but never each other."""

    def __init__(self, context: PlatformContext) -> None:
        self._platform, self._database = context.platform, context.database
        self._allowance = RateLimit(1 / LONG_A_SECOND, LONG_AT_ONCE)
        self._raided: TTLCache[str, bool] = TTLCache(maxsize=1_000, ttl=RAID_SECONDS)
        # The chats that have messages waiting, each with whether any of those may be short.
        self._chats: OrderedDict[str, bool] = OrderedDict()
        self._arrived = asyncio.Event()

    @property
    def busy(self) -> bool:
        return bool(self._chats)

    def look_for_raids(self, suspects: Iterable[str]) -> None:
        """Take the chat of each suspect in one batch."""
        for chat, count in Counter(suspects).items():
            if count >= RAID:
                self._raided[chat] = True

    def must_wait(self, message: Message) -> bool:
        """Say whether a message is to be stored. A long one that is not spends the allowance."""
        chat = message.chat
        if self._chats.get(chat) or chat in self._raided:
            return True
        if len(message.text) <= LONG:
            return False
        return chat in self._chats or not self._allowance.take(chat, message.time)

    async def add(self, messages: Sequence[Message]) -> None:
        name = self._platform.name
        await self._database.transact(lambda store: store.overflow.add(name, messages))
        for message in messages:
            self._line_up(message.chat, short=len(message.text) <= LONG)

    async def recover(self) -> None:
        """Line up what was waiting when the bot last stopped."""
        name = self._platform.name
        chats = await self._database.transact(lambda store: store.overflow.chats(name))
        for chat in filter(self._platform.serves, chats):
            self._line_up(chat, short=True)

    async def work_through(self, judge: Judging) -> None:
        """Judge them as they come, in at most half the time, so that other groups get the rest."""
        while True:
            while self._chats:
                started = time.monotonic()
                await self._take_turn(next(iter(self._chats)), judge)
                await asyncio.sleep(min(time.monotonic() - started, _LONGEST_REST))
            self._arrived.clear()
            await self._arrived.wait()

    def _line_up(self, chat: str, *, short: bool) -> None:
        self._chats[chat] = self._chats.get(chat) or short
        self._arrived.set()

    async def _take_turn(self, chat: str, judge: Judging) -> None:
        self._chats.move_to_end(chat)
        name = self._platform.name
        oldest = await self._database.transact(
            lambda store: store.overflow.oldest(name, chat, TURN_MESSAGES, TURN_CHARACTERS)
        )
        if not oldest:
            del self._chats[chat]
            return
        await judge([message for message in oldest.values() if message])
        await self._database.transact(lambda store: store.overflow.remove(oldest))
