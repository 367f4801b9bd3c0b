"""Discord's message payloads, as the core's messages.

They are read raw: building the library's own objects costs several times as much.
"""

import re
from collections.abc import Sequence
from datetime import datetime

import discord
from cachetools import LRUCache

from bot import clock
from bot.platforms.discord import content
from bot.platforms.discord.internals import Payload
from bot.platforms.discord.permissions import MODERATOR
from bot.platforms.discord.stickers import StickerEmoji
from bot.platforms.reactions import reaction
from policies.message import Form, Medium, MemberMention, Message, Parent, Passage, Person

FROM_FOLLOWED_CHANNEL = discord.MessageFlags.is_crossposted.flag
MODERATORS_KEPT = 20

_MEDIA = {"audio": Medium.AUDIO, "image": Medium.PHOTO, "video": Medium.VIDEO}
_REFERENCE = re.compile(r"<(?:@!?(?P<user>\d+)|(?:@&|#)\d+)>")
_CUSTOM_EMOJI = re.compile(r"<a?(:\w{2,32}:)\d+>")


def person_of(user: Payload, member: Payload | None = None) -> Person:
    name = (member and member.get("nick")) or user.get("global_name") or user["username"]
    return Person(user["id"], name, user["username"].lower())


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
        author = person_of(
            content.writer(data), None if "webhook_id" in data else data.get("member")
        )
        channel = guild.get_channel_or_thread(int(data["channel_id"]))
        edited = data.get("edited_timestamp")
        text, form = _with_title(data, channel)
        sticker = "" if text else self.stickers.of(data.get("sticker_items") or ())
        if "webhook_id" in data and not content.is_through_app(data):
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
            medium=_medium(data),
            attachments=content.file_names(data),
            scopes=_scopes(data["channel_id"], channel, roles),
            exempt=self.moderates(guild, author.id, roles)
            or bool(data.get("flags", 0) & FROM_FOLLOWED_CHANNEL),
            forwarded=bool(data.get("message_snapshots")),
            original=not edited,
            form=Form.STICKER if sticker else form,
        )

    def read_reaction(self, guild: discord.Guild, data: Payload) -> Message:
        member, roles = person_of(data["member"]["user"], data["member"]), data["member"]["roles"]
        channel_id, emoji = data["channel_id"], data["emoji"]["name"]
        on = Parent(data["message_id"], Person(data["message_author_id"]))
        return reaction(
            str(guild.id),
            channel_id,
            on,
            member,
            emoji=emoji,
            time=clock.now(),
            scopes=_scopes(channel_id, guild.get_channel_or_thread(int(channel_id)), roles),
            exempt=self.moderates(guild, member.id, roles),
        )

    def read_blocked(self, guild: discord.Guild, data: Payload) -> Message:
        """Read AutoMod's report of a message, which gives its author's id alone."""
        channel_id = data["channel_id"]
        return Message(
            chat=str(guild.id),
            channel=channel_id,
            id="",
            author=Person(data["user_id"]),
            time=clock.now(),
            text=data["content"],
            scopes=_scopes(channel_id, guild.get_channel_or_thread(int(channel_id)), ()),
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


def _with_title(data: Payload, channel: object) -> tuple[str, Form]:
    """Return a message's text, and the name of a thread if its author chose that with it."""
    text = _text(data)
    if data["type"] in (content.OPENED, content.RENAMED):
        return text, Form.ADDITION if data["type"] == content.OPENED else Form.TITLE
    if isinstance(channel, discord.Thread):
        if data["id"] == data["channel_id"]:  # a forum post
            return f"{channel.name}\n{text}", Form.ADDITION
        is_creator = data["author"]["id"] == str(channel.owner_id)
        if data["type"] == content.OPENED_FROM_MESSAGE and is_creator:
            return channel.name, Form.TITLE
    return text, Form.TEXT


def _text(data: Payload) -> str:
    """Gather all that is written. Of the references in it, only mentions of members stay."""
    text = content.words(data)
    if "<" in text:
        members = _mentioned_members(data)
        text = _REFERENCE.sub(lambda found: found[0] if found["user"] in members else " ", text)
        text = _CUSTOM_EMOJI.sub(r"\1", text)
    return text.strip()


def _medium(data: Payload) -> Medium | None:
    if not data.get("attachments"):
        return Medium.STICKER if data.get("sticker_items") else None
    if data.get("flags", 0) & discord.MessageFlags.voice.flag:
        return Medium.VOICE
    kind, _, _ = data["attachments"][0].get("content_type", "").partition("/")
    return _MEDIA.get(kind, Medium.FILE)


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
        writer = content.writer(parent)
        by_member = parent["type"] in content.ANSWERS and not writer.get("bot")
        return Parent(parent["id"], person_of(writer), _text(parent), by_member=by_member)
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
