"""Posting on Discord, so that an attempt whose answer was lost is not doubled by the next."""

import secrets

from cachetools import LRUCache, TTLCache

from bot.domain.places import Place
from bot.platforms.base import TransientError
from bot.platforms.discord import routes
from bot.platforms.discord.client import Client
from bot.platforms.discord.errors import translated
from bot.platforms.discord.internals import body_of
from bot.platforms.discord.messages import Reader
from bot.platforms.discord.rendering import render
from bot.text.posts import Post

NONCE_SECONDS = 600  # Discord remembers one for a few minutes


class DiscordPoster:
    """Sends a post with a nonce, and with the same one again if the attempt may have failed."""

    def __init__(self, client: Client, reader: Reader) -> None:
        self._client, self._reader = client, reader
        self._private_channels: LRUCache[str, str] = LRUCache(10_000)
        self._unconfirmed: TTLCache[int, str] = TTLCache(10_000, ttl=NONCE_SECONDS)

    async def send(self, place: Place, post: Post) -> str:
        key = hash((place, post))
        nonce = self._unconfirmed.pop(key, None) or secrets.token_hex(12)
        body = body_of(render(post, self._reader.webhooks, nonce=nonce))
        try:
            with translated():
                ids = {"channel_id": await self._channel_of(place)}
                sent = await self._client.request("POST", routes.MESSAGES, ids, **body)
        except TransientError:
            self._unconfirmed[key] = nonce
            raise
        return str(sent["id"])

    async def edit(self, place: Place, message_id: str, post: Post) -> None:
        body = body_of(render(post, self._reader.webhooks))
        with translated():
            ids = {"channel_id": await self._channel_of(place), "message_id": message_id}
            await self._client.request("PATCH", routes.MESSAGE, ids, **body)

    async def _channel_of(self, place: Place) -> str:
        if not place.private:
            return place.channel
        user = place.channel
        if user not in self._private_channels:
            body = {"recipient_id": user}
            opened = await self._client.request("POST", routes.PRIVATE_CHANNELS, json=body)
            self._private_channels[user] = opened["id"]
        return self._private_channels[user]
