"""Failures that a server stages, by script or by seeded chance, and its rate limits."""

import random
import time
from collections import defaultdict, deque
from dataclasses import dataclass

CHANCE_KINDS = ("error", "limit", "timeout", "lost")


@dataclass
class Fault:
    """What goes wrong with a call.

    error:    a 5xx, with no effect
    limit:    a 429 that asks for a wait of `seconds`
    timeout:  nothing for `seconds`, then a dropped connection, with no effect
    lost:     the call takes effect, and the connection drops before the answer
    slow:     the call takes effect after `seconds`
    page:     a relay's or Cloudflare's HTML page with `status`; a 429 asks for a wait of `seconds`
    refusal:  the platform's own `error`, with no effect
    """

    kind: str
    seconds: float
    status: int = 0
    error: Exception | None = None


class Faults:
    def __init__(self):
        self.clear()

    def clear(self):
        self._scripted = defaultdict(deque)
        self._rate = 0

    def script(self, action, kind, *, times=1, seconds=0.05, **details):
        """Fail the next calls of an action or a method."""
        self._scripted[action].extend([Fault(kind, seconds, **details)] * times)

    def at_random(self, rate, *, seed, kinds=CHANCE_KINDS, seconds=0.05):
        """Fail a share of all calls."""
        self._rate, self._chance = rate, random.Random(seed)
        self._choices = [Fault(kind, seconds) for kind in kinds]

    def draw(self, call):
        for name in (call.action, call.method):
            if self._scripted.get(name):
                return self._scripted[name].popleft()
        if self._rate and self._chance.random() < self._rate:
            return self._chance.choice(self._choices)
        return None


class CallLimit:
    """At most `limit` calls in any `seconds`, for each key."""

    def __init__(self, limit, seconds):
        self.limit, self.seconds = limit, seconds
        self._times = defaultdict(deque)

    def remaining(self, key):
        times = self._times[key]
        while times and times[0] <= time.monotonic() - self.seconds:
            times.popleft()
        return self.limit - len(times)

    def wait(self, key):
        """Say how long it is until one more call is allowed."""
        if self.remaining(key):
            return 0
        return self._times[key][0] + self.seconds - time.monotonic()

    def count(self, key):
        self._times[key].append(time.monotonic())
