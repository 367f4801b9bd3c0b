"""Servers that require two-factor authentication of moderators.

There a bot can delete and ban only if the account that owns its application has it turned on.
"""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

import discord

from bot.domain.refusals import Refusal
from bot.platforms.base import RefusedError
from bot.platforms.discord import routes
from bot.platforms.discord.client import Client
from bot.platforms.discord.errors import translated
from policies.durations import MINUTE

REFUSAL_REMEMBERED = 10 * MINUTE


class TwoFactor:
    """A bot's own account shows its owner's setting, but a recent refusal is better proof."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._refused_at = -math.inf

    async def is_lacking_for(self, guild: discord.Guild) -> bool:
        if guild.mfa_level is discord.MFALevel.disabled:
            return False
        if time.monotonic() - self._refused_at < REFUSAL_REMEMBERED:
            return True
        with translated():
            account = await self._client.request("GET", routes.OWN_ACCOUNT)
        return not account.get("mfa_enabled")

    @contextmanager
    def noting_refusal(self) -> Iterator[None]:
        try:
            yield
        except RefusedError as error:
            if error.refusal is Refusal.TWO_FACTOR:
                self._refused_at = time.monotonic()
            raise
