"""How often the bot posts."""

import time
from collections.abc import Hashable

from cachetools import TTLCache

BURST = 5
SPACING = 5  # times the platform's pace, once a burst is spent


class Pacer:
    """Allows a short burst, then slows down. What waits meanwhile is merged into one post."""

    def __init__(self, pace: float) -> None:
        self._pace = pace
        # When each key last posted, and when its allowance will be whole again.
        self._spent: TTLCache[Hashable, tuple[float, float]] = TTLCache(maxsize=50_000, ttl=600)

    def wait(self, key: Hashable) -> float:
        if (spent := self._spent.get(key)) is None:
            return 0.0
        last, whole_at = spent
        allowed_at = max(last + self._pace, whole_at - (BURST - 1) * SPACING * self._pace)
        return max(0.0, allowed_at - time.monotonic())

    def spend(self, key: Hashable) -> None:
        now = time.monotonic()
        _, whole_at = self._spent.get(key, (now, now))
        self._spent[key] = (now, max(now, whole_at) + SPACING * self._pace)
