"""What `rifq doctor` finds out about Discord."""

import discord

from bot.config import DiscordConfig
from bot.platforms.base import RefusedError, TransientError
from bot.platforms.discord.client import Client
from bot.platforms.discord.errors import translated
from bot.platforms.discord.invalid_requests import InvalidRequests
from bot.platforms.discord.permissions import INVITED_WITH
from classifiers.errors import InputError


async def diagnose(config: DiscordConfig) -> list[str]:
    """Check the token and the intent, without spending one of the day's gateway connections."""
    async with Client(config, InvalidRequests(config)) as client:
        try:
            with translated():
                application = await client.sign_in()
        except (TransientError, RefusedError) as error:
            raise InputError(
                f"Discord's API does not answer ({error.__cause__}). "
                "Check the network, discord.api_url and discord.proxy."
            ) from None
    invitation = discord.utils.oauth_url(application.id, permissions=INVITED_WITH)
    return [
        f"signed in as {application.name}; servers: {application.approximate_guild_count}",
        f"add it to a server: {invitation}",
    ]
