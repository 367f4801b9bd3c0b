"""Discord's message payloads, as the core's messages.

They are read raw: building the library's own objects costs several times as much.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

import discord
from cachetools import LRUCache

from bot import clock
from bot.platforms.discord.permissions import MODERATOR
from bot.platforms.discord.stickers import StickerEmoji
from bot.platforms.reactions import reaction
from policies.message import Form, MemberMention, Message, Parent, Passage, Person

Payload = dict[str, Any]

WRITTEN_TYPES = (discord.MessageType.default.value, discord.MessageType.reply.value)
FROM_FOLLOWED_CHANNEL = discord.MessageFlags.is_crossposted.flag
MODERATORS_KEPT = 20

_REFERENCE = re.compile(r"<(?:@!?(?P<user>\d+)|(?:@&|#)\d+)>")
_CUSTOM_EMOJI = re.compile(r"<a?(:\w{2,32}:)\d+>")


def person_of(user: Payload, member: Payload | None = None) -> Person:
    name = (member and member.get("nick")) or user.get("global_name") or user["username"]
    return Person(user["id"], name, user["username"].lower())


def is_written(data: Payload) -> bool:
    """Tell a member's or a webhook's message from the system's and from a bot's."""
    if webhook := data.get("webhook_id"):
        # A bot's reply to a command comes from a webhook that has the application's id.
        return data["type"] in WRITTEN_TYPES and webhook != data.get("application_id")
    return data["type"] in WRITTEN_TYPES and not data["author"].get("bot")


def is_between_members(reacted: Payload, own_id: str) -> bool:
    """Tell a member's reaction with a standard emoji from a bot's, or from one to this bot."""
    by_member = not reacted["member"]["user"].get("bot")
    on_member = reacted.get("message_author_id", own_id) != own_id
    return by_member and on_member and reacted["emoji"].get("id") is None


class Reader:
    """Translates messages, and notes the moderators and webhooks that it meets in them."""

    def __init__(self) -> None:
        self.moderators: dict[str, set[str]] = {}
        self.webhooks: LRUCache[str, bool] = LRUCache(10_000)
        self.stickers = StickerEmoji()

    def read(self, guild: discord.Guild, data: Payload, roles: Sequence[str]) -> Message:
        author = person_of(data["author"], data.get("member"))
        channel = guild.get_channel_or_thread(int(data["channel_id"]))
        edited = data.get("edited_timestamp")
        text = _text(data)
        if data["id"] == data["channel_id"] and isinstance(channel, discord.Thread):
            text = f"{channel.name}\n{text}"  # a forum post's title
        sticker = "" if text else self.stickers.of(data.get("sticker_items") or ())
        if "webhook_id" in data:
            self.webhooks[author.id] = True
        return Message(
            chat=str(guild.id),
            channel=data["channel_id"],
            id=data["id"],
            author=author,
            time=datetime.fromisoformat(edited or data["timestamp"]).timestamp(),
            text=text or sticker,
            mentions=_mentions(data, text),
            parent=_parent(data),
            attachments=tuple(file["filename"] for file in data.get("attachments") or ()),
            scopes=_scopes(data["channel_id"], channel, roles),
            exempt=self.moderates(guild, author.id, roles)
            or bool(data.get("flags", 0) & FROM_FOLLOWED_CHANNEL),
            forwarded=bool(data.get("message_snapshots")),
            original=not edited,
            form=Form.STICKER if sticker else Form.TEXT,
        )

    def read_reaction(self, guild: discord.Guild, data: Payload) -> Message:
        member, roles = person_of(data["member"]["user"], data["member"]), data["member"]["roles"]
        channel_id, emoji = data["channel_id"], data["emoji"]["name"]
        on = Parent(data["message_id"], Person(data["message_author_id"]))
        return replace(
            reaction(str(guild.id), channel_id, on, member, emoji=emoji, time=clock.now()),
            scopes=_scopes(channel_id, guild.get_channel_or_thread(int(channel_id)), roles),
            exempt=self.moderates(guild, member.id, roles),
        )

    def moderates(self, guild: discord.Guild, user: str, roles: Sequence[str]) -> bool:
        if int(user) == guild.owner_id:
            return True
        for role_id in roles:
            role = guild.get_role(int(role_id))
            if role and role.permissions.value & MODERATOR:
                known = self.moderators.setdefault(str(guild.id), set())
                if len(known) < MODERATORS_KEPT:
                    known.add(user)
                return True
        return False


def _text(data: Payload) -> str:
    """Gather all that is written. Of the references in it, only mentions of members stay."""
    text: str = data["content"]
    if poll := data.get("poll"):
        parts = (poll["question"], *(answer["poll_media"] for answer in poll["answers"]))
        text = "\n".join((text, *(part.get("text") or "" for part in parts)))
    for snapshot in data.get("message_snapshots") or ():
        text += "\n" + snapshot["message"].get("content", "")
    if "<" in text:
        members = _mentioned_members(data)
        text = _REFERENCE.sub(lambda found: found[0] if found["user"] in members else " ", text)
        text = _CUSTOM_EMOJI.sub(r"\1", text)
    return text.strip()


def _mentioned_members(data: Payload) -> dict[str, Payload]:
    """The list is in no order, and also holds whomever a reply pings."""
    return {user["id"]: user for user in data.get("mentions") or () if not user.get("bot")}


def _mentions(data: Payload, text: str) -> tuple[MemberMention, ...]:
    if "<@" not in text:
        return ()
    members = _mentioned_members(data)
    return tuple(
        MemberMention(Passage(*found.span()), person_of(user, user.get("member")))
        for found in _REFERENCE.finditer(text)
        if (user := members.get(found["user"]))
    )


def _parent(data: Payload) -> Parent | None:
    if parent := data.get("referenced_message"):
        by_member = parent["type"] in WRITTEN_TYPES and not parent["author"].get("bot")
        return Parent(parent["id"], person_of(parent["author"]), _text(parent), by_member=by_member)
    if data["type"] == discord.MessageType.reply.value and "message_reference" in data:
        return Parent(data["message_reference"]["message_id"])
    return None


def _scopes(
    channel_id: str, channel: discord.abc.GuildChannel | discord.Thread | None, roles: Sequence[str]
) -> tuple[str, ...]:
    scopes = [f"role:{role}" for role in roles]
    scopes.append(f"channel:{channel_id}")
    if isinstance(channel, discord.Thread):
        scopes.append(f"channel:{channel.parent_id}")
        channel = channel.parent
    if channel and channel.category_id:
        scopes.append(f"channel:{channel.category_id}")
    return tuple(scopes)
