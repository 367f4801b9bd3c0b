"""Fetching a file that was attached to a command. It comes from a CDN, not from the API."""

import asyncio

import aiohttp
import discord

from bot.config import DiscordConfig
from bot.platforms.discord.errors import translated
from bot.platforms.discord.internals import TIMEOUT
from bot.platforms.network import create_connector


async def download(config: DiscordConfig, url: str, limit: int) -> bytes:
    """Return the file, or its first `limit` bytes."""
    with translated():
        async with (
            aiohttp.ClientSession(connector=create_connector(config)) as session,
            session.get(url, timeout=TIMEOUT) as response,
        ):
            if not response.ok:
                raise discord.HTTPException(response, None)
            try:
                return await response.content.readexactly(limit)
            except asyncio.IncompleteReadError as shorter:
                return shorter.partial
