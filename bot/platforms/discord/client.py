"""Signing in to Discord and staying connected."""

import asyncio
import logging
import time
from collections import defaultdict
from http import HTTPStatus
from typing import Any

import aiohttp
import discord

from bot import clock
from bot.config import DiscordConfig
from bot.platforms.discord import routes
from bot.platforms.discord.errors import until_answered
from bot.platforms.discord.internals import RawClient, Send
from bot.platforms.discord.invalid_requests import InvalidRequests
from bot.platforms.network import ForeignPageError, create_connector
from classifiers.errors import InputError

PORTAL = "https://discord.com/developers/applications"
WRONG_TOKEN = (
    f"Discord refused the bot's token. At {PORTAL}, open your application, then Bot, press "
    "Reset Token, and put the new one in DISCORD_BOT_TOKEN."
)
NO_MESSAGE_CONTENT = (
    f"Discord does not let the bot read messages. At {PORTAL}, open your application, then Bot, "
    "switch on Message Content Intent, and save."
)
TOO_FEW_SHARDS = (
    "The bot is in more servers than its shards can hold. Raise discord.shard_count to one for "
    "every 1,000 servers."
)
FATAL_CLOSE_CODES = {4004: WRONG_TOKEN, 4011: TOO_FEW_SHARDS}

IDENTIFY_INTERVAL = 5
SPARE_IDENTIFIES = 20

log = logging.getLogger(__name__)


def shard_of(guild_id: int, shard_count: int) -> int:
    return (guild_id >> 22) % shard_count


class Client(RawClient):
    """A client that caches servers, channels and roles, but no members and no messages."""

    def __init__(self, config: DiscordConfig, invalid: InvalidRequests) -> None:
        # Below these levels it logs members' text, and the tokens of interactions.
        logging.getLogger("discord").setLevel(logging.WARNING)
        logging.getLogger("discord.http").setLevel(logging.ERROR)
        super().__init__(
            config.api_url,
            config.gateway_url,
            intents=discord.Intents(
                guilds=True,
                guild_messages=True,
                guild_reactions=True,
                dm_messages=True,
                message_content=True,
                auto_moderation_execution=True,
            ),
            shard_count=config.shard_count,
            shard_ids=list(config.shard_ids or range(config.shard_count)),
            max_messages=None,
            guild_ready_timeout=0,
            max_ratelimit_timeout=30,
        )
        self._config, self._invalid = config, invalid
        self._token = config.token.get_secret_value()
        self._identify_lanes = 1
        self._next_identify: defaultdict[int, float] = defaultdict(float)

    async def around_request(self, route: str, send: Send) -> Any:
        """Look at each response before the library does, which would retry it or believe it."""

        async def inspect(
            request: aiohttp.ClientRequest, handler: aiohttp.ClientHandlerType
        ) -> aiohttp.ClientResponse:
            self._invalid.admit(route)
            asked_at = clock.elapsed()
            response = await handler(request)
            self._invalid.count(route, response)
            is_json = response.content_type == "application/json"
            if not is_json and response.status != HTTPStatus.NO_CONTENT:
                response.close()
                raise ForeignPageError(response)
            clock.hear_answer(response.headers.get("Date"), asked_at)
            return response

        return await send(middlewares=[inspect])

    async def sign_in(self) -> discord.AppInfo:
        """Open the REST session, and check what would make the gateway turn the bot away."""
        if not (self._token.isascii() and self._token.isprintable()):
            raise InputError(WRONG_TOKEN)
        await self.reset_session(create_connector(self._config))
        try:
            await self.login(self._token)
        except discord.LoginFailure:
            raise InputError(WRONG_TOKEN) from None
        assert self.application
        flags = self.application.flags
        if not (flags.gateway_message_content or flags.gateway_message_content_limited):
            raise InputError(NO_MESSAGE_CONTENT)
        return self.application

    def available(self, guild_id: str | int | None) -> discord.Guild | None:
        """Find a server in the cache, unless it is a stub with no roles or channels."""
        guild = self.get_guild(int(guild_id or 0))
        return guild if guild and not guild.unavailable else None

    async def listen(self) -> None:
        """Stay on the gateway; the library resumes and reconnects."""
        await self._ration_identifies()
        try:
            await self.connect()
        except discord.PrivilegedIntentsRequired:
            raise InputError(NO_MESSAGE_CONTENT) from None
        except discord.ConnectionClosed as error:
            if error.code in FATAL_CLOSE_CODES:
                raise InputError(FATAL_CLOSE_CODES[error.code]) from None
            raise

    async def _ration_identifies(self) -> None:
        """Spread the second half of a day's identifies over what is left of the day.

        Discord resets the token of a bot that uses them all, as one in a crash loop would.
        """
        gateway = await until_answered("connect", lambda: self.request("GET", routes.GATEWAY))
        limit = gateway["session_start_limit"]
        self._identify_lanes = limit["max_concurrency"]
        if limit["remaining"] < limit["total"] / 2:
            starts = (limit["remaining"] - SPARE_IDENTIFIES) // len(self.shard_ids or ())
            wait = limit["reset_after"] / 1000 / max(1, starts)
            log.warning("Discord has seen many restarts today; connecting in %.0f s", wait)
            await asyncio.sleep(wait)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        """Wait only as long as Discord requires, where the library always waits in full."""
        lane = (shard_id or 0) % self._identify_lanes
        await asyncio.sleep(self._next_identify[lane] - time.monotonic())
        self._next_identify[lane] = time.monotonic() + IDENTIFY_INTERVAL
