"""Discord's message payloads, as the core's messages.

They are read raw: building the library's own objects costs several times as much.
"""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import discord
from cachetools import LRUCache

from bot.platforms.discord.permissions import MODERATOR
from policies.message import Message, Person

Payload = dict[str, Any]

WRITTEN_TYPES = (discord.MessageType.default.value, discord.MessageType.reply.value)
FROM_FOLLOWED_CHANNEL = discord.MessageFlags.is_crossposted.flag
MODERATORS_KEPT = 20

_USER_MENTION = re.compile(r"<@!?(\d+)>")
_REFERENCE = re.compile(r"<(?:@[!&]?|#)\d+>")
_CUSTOM_EMOJI = re.compile(r"<a?(:\w{2,32}:)\d+>")
_QUOTED_LINE = re.compile(r"^>(?:>>)? (.*)$", re.MULTILINE)


def person_of(user: Payload, member: Payload | None = None) -> Person:
    name = (member and member.get("nick")) or user.get("global_name") or user["username"]
    return Person(user["id"], name, user["username"].lower())


def is_written(data: Payload) -> bool:
    """Tell a member's or a webhook's message from the system's and from a bot's."""
    if webhook := data.get("webhook_id"):
        # A bot's reply to a command comes from a webhook that has the application's id.
        return data["type"] in WRITTEN_TYPES and webhook != data.get("application_id")
    return data["type"] in WRITTEN_TYPES and not data["author"].get("bot")


class Reader:
    """Translates messages, and notes the moderators and webhooks that it meets in them."""

    def __init__(self) -> None:
        self.moderators: dict[str, set[str]] = {}
        self.webhooks: LRUCache[str, bool] = LRUCache(10_000)

    def read(self, guild: discord.Guild, data: Payload, roles: Sequence[str]) -> Message:
        author = person_of(data["author"], data.get("member"))
        channel = guild.get_channel_or_thread(int(data["channel_id"]))
        edited = data.get("edited_timestamp")
        text = _text(data)
        if data["id"] == data["channel_id"] and isinstance(channel, discord.Thread):
            text = f"{channel.name}\n{text}"  # a forum post's title
        if "webhook_id" in data:
            self.webhooks[author.id] = True
        return Message(
            chat=str(guild.id),
            channel=data["channel_id"],
            id=data["id"],
            author=author,
            time=datetime.fromisoformat(edited or data["timestamp"]).timestamp(),
            text=text,
            target=_target(data),
            scopes=_scopes(data["channel_id"], channel, roles),
            exempt=self.moderates(guild, author.id, roles)
            or bool(data.get("flags", 0) & FROM_FOLLOWED_CHANNEL),
            forwarded=bool(data.get("message_snapshots")),
            original=not edited,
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
    text: str = data["content"]
    if "> " in text and "referenced_message" in data:
        text = _without_quotes(text, data["referenced_message"])
    if poll := data.get("poll"):
        parts = (poll["question"], *(answer["poll_media"] for answer in poll["answers"]))
        text = "\n".join((text, *(part.get("text") or "" for part in parts)))
    for snapshot in data.get("message_snapshots") or ():
        text += "\n" + snapshot["message"].get("content", "")
    if "<" in text:
        text = _CUSTOM_EMOJI.sub(r"\1", _REFERENCE.sub(" ", text))
    return text.strip()


def _without_quotes(text: str, replied: Payload | None) -> str:
    """Drop the lines that a reply quotes. Anyone can type `>`, so they must be in the original.

    An original that is gone, as an insult soon is, cannot be checked: a reply that adds words of
    its own gets the benefit of the doubt.
    """
    if replied is None:
        return _QUOTED_LINE.sub("", text).strip() or text
    original = replied["content"]
    return _QUOTED_LINE.sub(lambda line: "" if line[1].strip() in original else line[0], text)


def _target(data: Payload) -> Person | None:
    if mentions := data.get("mentions"):
        # The list is in no order, and also holds whomever a reply pings.
        people = {user["id"]: user for user in mentions if not user.get("bot")}
        for id_ in _USER_MENTION.findall(data["content"]):
            if id_ in people:
                return person_of(people[id_], people[id_].get("member"))
    replied = data.get("referenced_message")
    if replied and not replied["author"].get("bot") and replied["type"] in WRITTEN_TYPES:
        return person_of(replied["author"])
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
