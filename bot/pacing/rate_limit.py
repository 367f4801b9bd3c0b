"""How often something may happen."""

from collections.abc import Hashable

from classifiers.recent import RecentDict

MOST_KEYS = 40_000


class RateLimit:
    """A leaky bucket for each key: `burst` turns at once, then one every `interval` seconds.

    The caller gives the time, so a backlog can be counted by when it was written.
    """

    def __init__(self, interval: float, burst: int = 1) -> None:
        self._interval, self._burst = interval, burst
        # For each key: the seconds until its bucket is empty, and when that was measured.
        self._buckets: RecentDict[Hashable, tuple[float, float]] = RecentDict(MOST_KEYS)

    @classmethod
    def per_minute(cls, turns: int) -> "RateLimit":
        return cls(60 / turns, burst=turns)

    def wait(self, key: Hashable, now: float) -> float:
        """Return the seconds until the key's next turn."""
        return max(0.0, self._level(key, now) - (self._burst - 1) * self._interval)

    def spend(self, key: Hashable, now: float) -> None:
        """Count a turn, whether or not one was free."""
        self._buckets.keep(key, (self._level(key, now) + self._interval, now))

    def take(self, key: Hashable, now: float) -> bool:
        """Count a turn if one is free, and say whether it was."""
        level = self._level(key, now)
        free = not self.wait(key, now)
        # The time is stored either way, or a clock that was put back would lock the key out.
        self._buckets.keep(key, (level + self._interval if free else level, now))
        return free

    def _level(self, key: Hashable, now: float) -> float:
        level, then = self._buckets.get(key, (0.0, now))
        return max(0.0, level - max(0.0, now - then))
