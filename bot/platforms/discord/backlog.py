"""Events on their way to the core, and how far each channel has got.

Discord takes no acknowledgement and cannot be slowed down. What the bot misses, by being away or
overloaded, becomes a gap to read from the channel's history. A channel's position never moves
past a gap.
"""

import asyncio
import logging
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field

from bot.platforms.events import Blocked, Event, Intake

log = logging.getLogger(__name__)

CAPACITY = 20_000
BATCH = 500
TURN = 100  # one server's share of a batch, so that a raid there holds up no other
_BATCHES_IN_HAND = 2  # one is screened while the one before it is stored
MOST_MISSED_EDITS = 1_000  # in one channel; each takes a call to read back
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
    overflowed: bool = False

    def miss_edit(self, message_id: int) -> None:
        """Note an edit to read back. If there are too many, the oldest message's is given up."""
        self.edits.add(message_id)
        if len(self.edits) > MOST_MISSED_EDITS:
            self.edits.remove(min(self.edits))
            if not self.overflowed:
                log.warning("Channel %s has too many edits to read back", self.channel)
            self.overflowed = True


class Backlog:
    """A bounded queue in which servers take turns. A position is stored after its events."""

    def __init__(self, intake: Intake, positions: dict[str, str]) -> None:
        self.positions = positions
        self.unread: asyncio.Queue[Gap] = asyncio.Queue()
        self._intake = intake
        # For each server, its events, each with a number that rises in the order of arrival.
        self._lines: dict[str | None, deque[tuple[int, Event]]] = {}
        self._added = self._delivered = 0
        self._in_hand: deque[asyncio.Future[None]] = deque()  # the batches that the intake has
        self._moved: dict[str, str] = {}
        self._gaps: dict[str, Gap] = {}
        self._due = asyncio.Event()
        self._shrunk = asyncio.Event()

    @property
    def load(self) -> float:
        """How full it is. From 1, messages are left to history."""
        return (self._added - self._delivered) / CAPACITY

    async def room(self) -> None:
        """Wait until history can be read without crowding live messages out."""
        while self.load >= 0.5:
            self._shrunk.clear()
            await self._shrunk.wait()

    def add(self, event: Event) -> None:
        chat = event.message.chat if isinstance(event, Blocked) else event.chat
        self._lines.setdefault(chat, deque()).append((self._added, event))
        self._added += 1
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
        while self._in_hand:
            await self._in_hand.popleft()
        if moved:
            await self._intake.receive([], moved)
            self._moved = dict(self._moved.items() - moved.items())

    async def _hand_over(self) -> None:
        """Hand over all that is queued now. Later events may go with it."""
        self._due.clear()
        first_later = self._added
        while any(line[0][0] < first_later for line in self._lines.values()):
            self._start(self._next_batch())
            if len(self._in_hand) == _BATCHES_IN_HAND:
                await self._in_hand.popleft()

    def _start(self, batch: list[Event]) -> None:
        def make_room(_: object) -> None:
            self._delivered += len(batch)
            self._shrunk.set()

        storing = self._intake.receive(batch)
        storing.add_done_callback(make_room)
        self._in_hand.append(storing)

    def _next_batch(self) -> list[Event]:
        """Take each server's oldest events in turn, and send its line to the back."""
        batch: list[Event] = []
        for chat in list(self._lines):
            line = self._lines.pop(chat)
            batch += [line.popleft()[1] for _ in range(min(TURN, len(line)))]
            if line:
                self._lines[chat] = line
            if len(batch) >= BATCH:
                break
        return batch
