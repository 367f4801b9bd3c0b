"""What Discord's permissions mean to the core."""

from collections.abc import Iterable

import discord

from bot.platforms.base import Right

OF_RIGHT = {
    Right.DELETE: discord.Permissions(manage_messages=True),
    Right.RESTRICT: discord.Permissions(moderate_members=True),
    Right.BAN: discord.Permissions(ban_members=True),
    Right.MANAGE: discord.Permissions(manage_guild=True),
}
# Any one of these makes a moderator.
MODERATOR = discord.Permissions.administrator.flag | sum(it.value for it in OF_RIGHT.values())
READING = discord.Permissions(view_channel=True, read_message_history=True)
POSTING = discord.Permissions(view_channel=True, send_messages=True)
INVITED_WITH = discord.Permissions(
    (READING | POSTING).value,
    send_messages_in_threads=True,
    embed_links=True,
    manage_messages=True,
    moderate_members=True,
    ban_members=True,
)


def rights_of(member: discord.Member) -> frozenset[Right]:
    held = member.guild_permissions
    return frozenset({Right.MEMBER, *(right for right, it in OF_RIGHT.items() if held >= it)})


def closed_to_members(channel: discord.abc.GuildChannel) -> bool:
    """Say whether each role that can read a channel is a moderator's or a bot's.

    Who holds a role cannot be listed without the Members intent, so any other role counts as one
    that ordinary members hold.
    """
    for role in channel.guild.roles:
        held = channel.permissions_for(role)
        trusted = role.is_bot_managed() or (held.value & MODERATOR and not role.is_default())
        if held.view_channel and not trusted:
            return False
    return True


def greeting_channel(guild: discord.Guild) -> str:
    """Pick where the bot can post, by preference the channel for the server's own notices."""
    return first_postable(filter(None, (guild.system_channel, *guild.text_channels)), guild.me)


def first_postable(channels: Iterable[discord.TextChannel], member: discord.Member) -> str:
    postable = (channel for channel in channels if channel.permissions_for(member) >= POSTING)
    return next((str(channel.id) for channel in postable), "")
