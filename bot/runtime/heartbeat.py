"""When the bot last heard a platform, so that admins learn of a long absence."""

import math
import time

from bot import clock
from bot.casework.context import PlatformContext
from bot.domain.tasks import Kind, Task
from bot.store.database import Transaction
from policies.durations import HOUR, MINUTE

BEAT_EVERY = MINUTE
LONG_ABSENCE = HOUR
GROUPS_TOLD_A_SECOND = 5  # so that the news does not hold up notices and alerts
_SECTION = "heartbeat"


class Heartbeat:
    """Beats only while messages can arrive, so a cut network counts as much as a stopped bot."""

    def __init__(self, context: PlatformContext) -> None:
        self._context = context
        self._stored_at = 0.0
        self.heard_at = -math.inf  # on the monotonic clock

    async def beat(self) -> None:
        if not self._context.platform.listening:
            return
        # A system clock that is put forward is no absence.
        returning = time.monotonic() - self.heard_at > BEAT_EVERY
        self.heard_at, now = time.monotonic(), clock.now()
        if abs(now - self._stored_at) >= BEAT_EVERY:
            self._stored_at = now
            await self._context.database.transact(lambda store: self._store(store, now, returning))

    async def _store(self, store: Transaction, now: float, returning: bool) -> None:
        context = self._context
        beats = await store.state.read(_SECTION)
        await store.state.write(_SECTION, dict.fromkeys(context.platform.duties, str(now)))
        last = max((float(beats[d]) for d in context.platform.duties if d in beats), default=now)
        if returning and now - last >= LONG_ABSENCE:
            groups = (
                g for g in context.groups if context.serves(g) and context.platform.serves(g.chat)
            )
            await store.tasks.add(
                *(
                    Task(
                        group.id,
                        Kind.AWAY,
                        note=str(round(now - last)),
                        once=Kind.AWAY,
                        due=now + turn // GROUPS_TOLD_A_SECOND,
                    )
                    for turn, group in enumerate(groups)
                )
            )
