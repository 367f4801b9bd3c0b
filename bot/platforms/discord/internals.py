"""Every use of the parts of discord.py that its documentation does not promise.

A minor release may change any of them. `tests/bot/platforms/test_discord_internals.py` fails when
one does, and when another module reaches for them.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import aiohttp
import discord
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import MultipartParameters, Route, handle_message_parameters

Payload = dict[str, Any]
Parser = Callable[[Payload], None]
Send = Callable[..., Awaitable[Any]]
OutgoingMessage = MultipartParameters

TIMEOUT = aiohttp.ClientTimeout(total=15)
BUCKET_SWEEP_SECONDS = 10


def build_message(content: str, **parts: Any) -> OutgoingMessage:
    """Take the arguments that `Messageable.send` does."""
    return handle_message_parameters(content, **parts)


def body_of(message: OutgoingMessage) -> Payload:
    """Return the arguments with which `RawClient.request` sends a message."""
    if message.files:
        return {"files": message.files, "form": message.multipart}
    return {"json": message.payload}


class RawClient(discord.AutoShardedClient):
    """A client that also takes and gives raw JSON, which is much cheaper than its objects."""

    def __init__(self, api_url: str, gateway_url: str, **options: Any) -> None:
        # The library has no other place for these addresses.
        Route.BASE = api_url
        DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(gateway_url)
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        super().__init__(**options)
        self._send_request = self.http.request
        self.http.request = self._intercept  # type: ignore[method-assign]
        self.http._try_clear_expired_ratelimits = self._sweep_buckets  # type: ignore[method-assign]
        self._next_sweep = 0.0

    async def around_request(self, route: str, send: Send) -> Any:
        """Run each request, the library's own included. `send` takes aiohttp's arguments."""
        return await send()

    @property
    def parsers(self) -> dict[str, Parser]:
        """What handles each gateway event, by the event's name. It may be changed in place."""
        return self._connection.parsers

    async def reset_session(self, connector: aiohttp.BaseConnector) -> None:
        """Close the session that a failed login left, and give the next login its connector."""
        await self.http.close()
        self.http.connector = connector

    async def close(self) -> None:
        if isinstance(self.loop, asyncio.AbstractEventLoop):  # or it was never started
            await super().close()

    async def request(self, method: str, path: str, ids: Payload | None = None, **body: Any) -> Any:
        """Call a route, with `ids` filled into its path.

        Rate limits are kept apart by `channel_id`, `guild_id`, `webhook_id` and `webhook_token`.
        """
        return await self.http.request(Route(method, path, **ids or {}), **body)

    async def delete_message(self, channel: str, message: str) -> None:
        """Unlike a plain request, this knows that old messages have a rate limit of their own."""
        await self.http.delete_message(channel, message)

    async def _intercept(self, route: Route, **options: Any) -> Any:
        # Cancelling a request from outside could leave the library's global rate limit locked.
        send = partial(self._send_request, route, timeout=TIMEOUT, **options)
        return await self.around_request(f"{route.key} {route.major_parameters}", send)

    def _sweep_buckets(self) -> None:
        """Forget the rate limits that have run out.

        The library keeps each for five minutes, and looks through them all for every new one.
        """
        if time.monotonic() >= self._next_sweep:
            self._next_sweep = time.monotonic() + BUCKET_SWEEP_SECONDS
            for key, bucket in list(self.http._buckets.items()):
                unused = not (bucket.outgoing or bucket._pending_requests)
                if bucket.is_inactive() or (unused and bucket.is_expired()):
                    del self.http._buckets[key]
