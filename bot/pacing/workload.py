"""Whether events arrive faster than they are dealt with."""

import asyncio
import time
from contextlib import suppress

# So many events in hand show that more are waiting. Telegram gives at most 100 updates at a time,
# and some of those make no event.
FULL = 80
_BEHIND_SECONDS = 0.25  # long enough for the next batch to arrive


class Workload:
    """Counts the batches of events in hand. A small one with none after it ends a backlog."""

    def __init__(self) -> None:
        self._in_hand = 0
        self._behind_until = 0.0
        self._caught_up = asyncio.Event()

    @property
    def behind(self) -> bool:
        return time.monotonic() < self._behind_until

    def begin(self, events: int) -> None:
        self._in_hand += events
        if self._in_hand >= FULL:
            self._behind_until = time.monotonic() + _BEHIND_SECONDS
            self._caught_up.clear()

    def finish(self, events: int) -> None:
        self._in_hand -= events
        if 0 < events < FULL and not self._in_hand:
            self._behind_until = 0.0
            self._caught_up.set()

    async def catch_up(self, patience: float) -> None:
        """Return once the backlog has ended, or after `patience` seconds."""
        with suppress(TimeoutError):
            async with asyncio.timeout(patience):
                await self._caught_up.wait()
