"""Messages that wait in the store to be judged, so that one group's flood delays no other group.

A long message costs as much as a few hundred ordinary ones, and an insult as much as ten. Telegram
delivers all groups' messages in one stream, so the only way past a flood of either is to store it,
and judge it later. A cry for help cannot wait for that, so what is stored is first read for
distress alone, which is much quicker than opening its cases.
"""

import asyncio
import logging
import time
from collections import Counter, OrderedDict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from cachetools import TTLCache

from bot.casework.context import PlatformContext
from bot.pacing.rate_limit import RateLimit
from policies.message import Message

log = logging.getLogger(__name__)

LONG = 500  # characters
# What a group may have judged on arrival, counted by when it was written.
LONG_AT_ONCE, LONG_A_SECOND = 5, 2
RAID = 25  # suspects from one chat in one batch
RAID_SECONDS = 1  # for which that chat's next messages are stored
TURN_MESSAGES, TURN_CHARACTERS = 50, 2_000
AHEAD_MESSAGES, AHEAD_CHARACTERS = 200, 8_000  # in a turn that only reads for distress
_LONGEST_REST = 0.1  # a longer turn was spent waiting, not working


class Reader(Protocol):
    """What is done with one chat's stored messages: first the one, and later the other."""

    async def read_ahead(self, waiting: Sequence[Message]) -> None: ...

    async def judge_now(self, messages: Sequence[Message]) -> None: ...


@dataclass(slots=True)
class _Waiting:
    """A chat's stored messages."""

    any_short: bool = False
    read_up_to: int = 0  # the last row that has been read for distress


class OverflowQueue:
    """Chats take turns. Short messages pass a chat's long ones, but never each other."""

    def __init__(self, context: PlatformContext) -> None:
        self._platform, self._database = context.platform, context.database
        self._allowance = RateLimit(1 / LONG_A_SECOND, LONG_AT_ONCE)
        self._raided: TTLCache[str, bool] = TTLCache(maxsize=1_000, ttl=RAID_SECONDS)
        self._chats: OrderedDict[str, _Waiting] = OrderedDict()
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
        waiting = self._chats.get(chat)
        if (waiting and waiting.any_short) or chat in self._raided:
            return True
        if len(message.text) <= LONG:
            return False
        return waiting is not None or not self._allowance.take(chat, message.time)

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

    async def work_through(self, reader: Reader) -> None:
        """Judge them as they come, in at most half the time, so that other groups get the rest."""
        while True:
            while self._chats:
                started = time.monotonic()
                await self._take_turn(next(iter(self._chats)), reader)
                await asyncio.sleep(min(time.monotonic() - started, _LONGEST_REST))
            self._arrived.clear()
            await self._arrived.wait()

    def _line_up(self, chat: str, *, short: bool) -> None:
        self._chats.setdefault(chat, _Waiting()).any_short |= short
        self._arrived.set()

    async def _take_turn(self, chat: str, reader: Reader) -> None:
        self._chats.move_to_end(chat)
        if not await self._read_ahead(chat, reader):
            await self._judge_oldest(chat, reader)

    async def _read_ahead(self, chat: str, reader: Reader) -> bool:
        """Read the next messages for distress. Return whether that took a whole turn."""
        name, waiting = self._platform.name, self._chats[chat]
        unread = await self._database.transact(
            lambda store: store.overflow.oldest(
                name, chat, AHEAD_MESSAGES, AHEAD_CHARACTERS, after=waiting.read_up_to
            )
        )
        messages = [message for message in unread.values() if message]
        if messages:
            await reader.read_ahead(messages)
        waiting.read_up_to = max(unread, default=waiting.read_up_to)
        characters = sum(len(message.text) for message in messages)
        return len(unread) == AHEAD_MESSAGES or characters >= AHEAD_CHARACTERS

    async def _judge_oldest(self, chat: str, reader: Reader) -> None:
        name = self._platform.name
        oldest = await self._database.transact(
            lambda store: store.overflow.oldest(name, chat, TURN_MESSAGES, TURN_CHARACTERS)
        )
        if not oldest:
            del self._chats[chat]
            return
        messages = [message for message in oldest.values() if message]
        if unreadable := len(oldest) - len(messages):
            log.error("Skipped stored messages that could not be read: %d", unreadable)
        await reader.judge_now(messages)
        await self._database.transact(lambda store: store.overflow.remove(oldest))
