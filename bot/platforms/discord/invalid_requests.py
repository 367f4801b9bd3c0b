"""Staying under Discord's limit on refused requests.

10,000 answers of 401, 403 or 429 in ten minutes get the machine's address banned, which would
stop the bot in every server.
"""

import time

import aiohttp

from bot.config import DiscordConfig
from bot.pacing.rate_limit import RateLimit
from bot.platforms.base import TransientError
from bot.platforms.network import retry_after

INVALID = (401, 403, 429)
WINDOW = 600
# This many at once, and as many again spread over each window.
MOST_IN_ALL = 4_000
MOST_ON_ONE_ROUTE = 100


class InvalidRequests:
    """Slows a route that keeps being refused, and every route once the total runs high."""

    def __init__(self, config: DiscordConfig) -> None:
        # Processes that divide the shards may all be behind one address.
        shards = len(set(config.shard_ids)) or config.shard_count
        most = max(1, MOST_IN_ALL * shards // config.shard_count)
        self._in_all = RateLimit(WINDOW / most, burst=most)
        self._by_route = RateLimit(WINDOW / MOST_ON_ONE_ROUTE, burst=MOST_ON_ONE_ROUTE)
        self._banned_until = 0.0

    def admit(self, route: str) -> None:
        """Raise TransientError if a request must wait."""
        now = time.monotonic()
        waits = (self._in_all.wait(None, now), self._by_route.wait(route, now))
        if wait := max(*waits, self._banned_until - now):
            raise TransientError(wait)

    def count(self, route: str, response: aiohttp.ClientResponse) -> None:
        if response.status not in INVALID:
            return
        now = time.monotonic()
        self._in_all.spend(None, now)
        if response.status != 429:  # the library keeps to a route's own rate limit
            self._by_route.spend(route, now)
        elif "Via" not in response.headers:  # Cloudflare's, which is for the whole address
            self._banned_until = now + (retry_after(response) or 0)
