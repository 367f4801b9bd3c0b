"""Long messages that wait to be judged, so that one group's flood of them delays no other group.

The longest message costs as much as a few hundred ordinary ones. A platform delivers all groups'
messages in one stream, so the only way past a flood is to acknowledge it before it is judged.
"""

import asyncio
import logging
import time
from collections import OrderedDict, deque
from collections.abc import Awaitable, Callable

from bot.pacing.rate_limit import RateLimit
from policies.message import Message

log = logging.getLogger(__name__)

LONG = 500  # characters
# What a group may have judged on arrival, counted by when it was written.
AT_ONCE, A_SECOND = 5, 2
MOST_WAITING = 2_000  # in all groups. They are held in memory, since most are harmless.
_LONGEST_REST = 0.1  # a longer turn was spent waiting, not working


class LongMessages:
    """A line for each group that is over its allowance. The lines take turns."""

    def __init__(self) -> None:
        self._allowance = RateLimit(1 / A_SECOND, AT_ONCE)
        self._lines: OrderedDict[str, deque[Message]] = OrderedDict()
        self._waiting = 0
        self._arrived = asyncio.Event()
        self._cleared = asyncio.Event()
        self._cleared.set()
        self._warnings = RateLimit.per_minute(1)

    def set_aside(self, message: Message) -> bool:
        """Keep a message for later if it is long and over the allowance. Say whether it was."""
        if len(message.text) <= LONG:
            return False
        if message.chat not in self._lines and self._allowance.take(message.chat, message.time):
            return False
        self._lines.setdefault(message.chat, deque()).append(message)
        self._waiting += 1
        if self._waiting > MOST_WAITING:
            self._drop_from_longest_line()
        self._cleared.clear()
        self._arrived.set()
        return True

    async def work_through(self, judge: Callable[[Message], Awaitable[None]]) -> None:
        """Judge them as they come, in at most half the time, so that deletions get the rest."""
        while True:
            await self._arrived.wait()
            while self._lines:
                started = time.monotonic()
                await judge(self._take_from(next(iter(self._lines))))
                await asyncio.sleep(min(time.monotonic() - started, _LONGEST_REST))
            self._arrived.clear()
            self._cleared.set()

    async def cleared(self) -> None:
        await self._cleared.wait()

    def _take_from(self, chat: str) -> Message:
        """Take a chat's oldest message, and send its line to the back."""
        line = self._lines.pop(chat)
        message = line.popleft()
        if line:
            self._lines[chat] = line
        self._waiting -= 1
        return message

    def _drop_from_longest_line(self) -> None:
        chat = max(self._lines, key=lambda each: len(self._lines[each]))
        self._take_from(chat)
        if self._warnings.take(chat, time.monotonic()):
            log.warning("Chat %s sends long messages too fast to judge; some are skipped", chat)
