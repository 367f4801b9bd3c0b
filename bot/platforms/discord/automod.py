"""The one AutoMod rule that the bot keeps in a server whose admins have asked for it."""

from collections.abc import Iterator

import discord
from discord import AutoModRuleActionType, AutoModRuleEventType, AutoModRuleTriggerType

from bot.platforms.base import WordFilter
from bot.platforms.discord import routes
from bot.platforms.discord.client import Client
from bot.platforms.discord.errors import translated
from bot.platforms.discord.internals import Payload
from bot.platforms.discord.permissions import MODERATOR

NAME = "Rifq"
# Discord's limits. The bot still deletes what does not fit in the rule.
MOST_KEYWORDS, KEYWORD_LENGTH, MOST_ROLES, MOST_CHANNELS = 1_000, 60, 20, 50


async def set_rule(client: Client, guild: discord.Guild, wanted: WordFilter | None) -> None:
    """The rule is known by its creator, so neither a retry nor a new name leads to a second."""
    assert client.user
    body, ids = wanted and _rule(guild, wanted), {"guild_id": guild.id}
    with translated():
        rules = await client.request("GET", routes.RULES, ids)
        own = next((it for it in rules if it["creator_id"] == str(client.user.id)), None)
        if own and body:
            await client.request("PATCH", routes.RULE, ids | {"rule_id": own["id"]}, json=body)
        elif own:
            await client.request("DELETE", routes.RULE, ids | {"rule_id": own["id"]})
        elif body:
            new = {"name": NAME, "trigger_type": AutoModRuleTriggerType.keyword.value}
            await client.request("POST", routes.RULES, ids, json=body | new)


def _rule(guild: discord.Guild, wanted: WordFilter) -> Payload | None:
    keywords = [word for word in wanted.words if len(word) <= KEYWORD_LENGTH]
    if not keywords:
        return None
    # AutoMod itself spares only those who manage the server, and the bot spares every moderator.
    roles = [
        str(role.id)
        for role in guild.roles
        if f"role:{role.id}" in wanted.exempt or role.permissions.value & MODERATOR
        if not role.is_default()
    ]
    block = {
        "type": AutoModRuleActionType.block_message.value,
        "metadata": {"custom_message": wanted.explanation},
    }
    return {
        "event_type": AutoModRuleEventType.message_send.value,
        "trigger_metadata": {"keyword_filter": keywords[:MOST_KEYWORDS]},
        "actions": [block],
        "enabled": True,
        "exempt_roles": roles[:MOST_ROLES],
        "exempt_channels": list(_exempt_channels(guild, wanted))[:MOST_CHANNELS],
    }


def _exempt_channels(guild: discord.Guild, wanted: WordFilter) -> Iterator[str]:
    """Leave out a channel that has been deleted since it was exempted."""
    for channel in guild.channels:
        if f"channel:{channel.id}" in wanted.exempt:
            yield str(channel.id)
