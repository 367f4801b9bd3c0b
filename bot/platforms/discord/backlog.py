"""Events on their way to the core, and how far each channel has got.

Discord takes no acknowledgement and cannot be slowed down. What the bot misses, by being away or
overloaded, becomes a gap to read from the channel's history. A channel's position never moves
past a gap.
"""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field

from bot.platforms.events import Event, Intake

CAPACITY = 20_000
BATCH = 1_000
# Storing positions with every batch would make a harmless message cost a query.
SAVE_INTERVAL = 1


@dataclass(slots=True)
class Gap:
    """A channel's missed messages: those past `after`, up to and including `until`."""

    guild: int
    channel: str
    after: int
    until: int
    newest: int = 0  # of the messages that arrived meanwhile
    edits: set[int] = field(default_factory=set)
    failures: int = 0


class Backlog:
    """A bounded queue. A position is stored only after the events that it covers."""

    def __init__(self, intake: Intake, positions: dict[str, str]) -> None:
        self.positions = positions
        self.unread: asyncio.Queue[Gap] = asyncio.Queue()
        self._intake = intake
        self._events: list[Event] = []
        self._moved: dict[str, str] = {}
        self._gaps: dict[str, Gap] = {}
        self._due = asyncio.Event()
        self._shrunk = asyncio.Event()

    @property
    def load(self) -> float:
        """How full it is. From 1, messages are left to history."""
        return len(self._events) / CAPACITY

    async def room(self) -> None:
        """Wait until history can be read without crowding live messages out."""
        while self.load >= 0.5:
            self._shrunk.clear()
            await self._shrunk.wait()

    def add(self, event: Event) -> None:
        self._events.append(event)
        self._due.set()

    def mark(self, key: str, value: str) -> None:
        """An empty value forgets the key."""
        self.positions[key] = self._moved[key] = value
        if not value:
            del self.positions[key]

    def position(self, channel: str) -> int:
        return int(self.positions.get(channel) or 0)

    def advance(self, channel: str, message_id: str) -> None:
        """Note that a live message is dealt with."""
        if gap := self._gaps.get(channel):
            gap.newest = int(message_id)
        else:
            self.mark(channel, message_id)

    def miss(self, guild: int, channel: str, after: int, until: int) -> Gap:
        """Open a gap, or stretch the channel's open one."""
        if gap := self._gaps.get(channel):
            if gap.after >= gap.until:
                gap.after = after
            gap.until = max(gap.until, until)
            return gap
        gap = self._gaps[channel] = Gap(guild, channel, after, until)
        self.unread.put_nowait(gap)
        return gap

    def narrow(self, gap: Gap, reached: int) -> None:
        """Note that a gap is read up to an id, and queue the rest of it to be read later."""
        gap.after = max(gap.after, reached)
        if gap.after < gap.until or gap.edits:
            self.unread.put_nowait(gap)
        else:
            del self._gaps[gap.channel]
            reached = max(gap.after, gap.newest)
        if reached > self.position(gap.channel):
            self.mark(gap.channel, str(reached))

    async def deliver(self) -> None:
        clock = asyncio.get_running_loop().time
        while True:
            save_at = clock() + SAVE_INTERVAL
            while clock() < save_at:
                with suppress(TimeoutError):
                    async with asyncio.timeout_at(save_at):
                        await self._due.wait()
                await self._hand_over()
            await self.flush()

    async def flush(self) -> None:
        """Hand over what is queued, and then the positions."""
        moved = dict(self._moved)
        await self._hand_over()
        if moved:
            await self._intake.receive([], moved)
            self._moved = dict(self._moved.items() - moved.items())

    async def _hand_over(self) -> None:
        """Events stay queued until they are stored, in case this is cancelled."""
        self._due.clear()
        left = len(self._events)
        while left:
            batch = self._events[: min(left, BATCH)]
            await self._intake.receive(batch)
            del self._events[: len(batch)]
            left -= len(batch)
            self._shrunk.set()
