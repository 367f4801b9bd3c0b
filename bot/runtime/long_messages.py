"""Long messages that wait to be judged, so that one group's flood of them delays no other group.

The longest message costs as much as a few hundred ordinary ones. A platform delivers all groups'
messages in one stream, so the only way past a flood is to store it, and judge it later.
"""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Iterable, Sequence

from bot.casework.context import PlatformContext
from bot.pacing.rate_limit import RateLimit
from policies.message import Message

LONG = 500  # characters
# What a group may have judged on arrival, counted by when it was written.
AT_ONCE, A_SECOND = 5, 2
_LONGEST_REST = 0.1  # a longer turn was spent waiting, not working

Judging = Callable[[Message], Awaitable[None]]


class LongMessageQueue:
    """The messages wait in the store, and their chats take turns."""

    def __init__(self, context: PlatformContext) -> None:
        self._platform, self._database = context.platform, context.database
        self._allowance = RateLimit(1 / A_SECOND, AT_ONCE)
        self._chats: OrderedDict[str, None] = OrderedDict()  # that have messages waiting
        self._arrived = asyncio.Event()

    @property
    def busy(self) -> bool:
        return bool(self._chats)

    def must_wait(self, message: Message) -> bool:
        """Say whether a message is long and over its chat's allowance, which it spends if not."""
        if len(message.text) <= LONG:
            return False
        return message.chat in self._chats or not self._allowance.take(message.chat, message.time)

    async def add(self, messages: Sequence[Message]) -> None:
        name = self._platform.name
        await self._database.transact(lambda store: store.long_messages.add(name, messages))
        self._line_up(message.chat for message in messages)

    async def recover(self) -> None:
        """Line up what was waiting when the bot last stopped."""
        name = self._platform.name
        chats = await self._database.transact(lambda store: store.long_messages.chats(name))
        self._line_up(filter(self._platform.serves, chats))

    async def work_through(self, judge: Judging) -> None:
        """Judge them as they come, in at most half the time, so that deletions get the rest."""
        while True:
            while self._chats:
                started = time.monotonic()
                await self._judge_oldest(next(iter(self._chats)), judge)
                await asyncio.sleep(min(time.monotonic() - started, _LONGEST_REST))
            self._arrived.clear()
            await self._arrived.wait()

    def _line_up(self, chats: Iterable[str]) -> None:
        self._chats.update(dict.fromkeys(chats))
        self._arrived.set()

    async def _judge_oldest(self, chat: str, judge: Judging) -> None:
        self._chats.move_to_end(chat)
        name = self._platform.name
        oldest = await self._database.transact(lambda store: store.long_messages.oldest(name, chat))
        if oldest is None:
            del self._chats[chat]
            return
        row, message = oldest
        if message:
            await judge(message)
        await self._database.transact(lambda store: store.long_messages.remove(row))
