"""Recording when the bot last heard a platform, and catching up after a long absence."""

import math
import time
from collections.abc import Iterator

from bot import clock
from bot.casework.context import PlatformContext
from bot.domain.tasks import Kind, Task
from bot.store.database import Transaction
from policies.durations import HOUR, MINUTE

BEAT_EVERY = MINUTE
LONG_ABSENCE = HOUR
GROUPS_A_SECOND = 5  # so that catching up does not hold up notices and alerts
_BEATS = "heartbeat"
_CHECKED = "presence"  # the duties whose groups have been checked, which version 0.1.0 never did


class Heartbeat:
    """Beats only while messages can arrive, so a cut network counts as an absence too."""

    def __init__(self, context: PlatformContext) -> None:
        self._context = context
        self._stored_at = 0.0
        self.heard_at = -math.inf  # on the monotonic clock

    async def beat(self) -> None:
        if not self._context.platform.listening:
            return
        # Measured on the monotonic clock, so that a correction of the time is no absence.
        returning = time.monotonic() - self.heard_at > BEAT_EVERY
        self.heard_at, now = time.monotonic(), clock.now()
        if abs(now - self._stored_at) >= BEAT_EVERY:
            self._stored_at = now
            await self._context.database.transact(lambda store: self._store(store, now, returning))

    async def _store(self, store: Transaction, now: float, returning: bool) -> None:
        duties = self._context.platform.duties
        beats = await store.state.read(_BEATS)
        earlier = [float(beats[duty]) for duty in duties if duty in beats]
        await store.state.write(_BEATS, dict.fromkeys(duties, str(now)))
        if not returning:
            return
        absence = now - max(earlier, default=now)
        upgraded = bool(earlier) and not set(duties) <= set(await store.state.read(_CHECKED))
        await store.state.write(_CHECKED, dict.fromkeys(duties, "yes"))
        if absence >= LONG_ABSENCE or upgraded:
            await store.tasks.add(*self._for_each_group(Kind.CHECK_PRESENCE, now))
        if absence >= LONG_ABSENCE:
            await store.tasks.add(*self._for_each_group(Kind.AWAY, now, note=str(round(absence))))

    def _for_each_group(self, kind: Kind, now: float, note: str = "") -> Iterator[Task]:
        served = filter(self._context.acts_in, self._context.groups)
        for turn, group in enumerate(served):
            yield Task(group.id, kind, note=note, once=kind, due=now + turn // GROUPS_A_SECOND)
