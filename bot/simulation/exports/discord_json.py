"""DiscordChatExporter's JSON."""

import re
from datetime import datetime
from functools import lru_cache

from bot.simulation.exports.entry import Chat, ExportEntry, Moment, Skip, person
from bot.simulation.exports.json_stream import Json
from classifiers.tables.columns import fold
from policies.message import NOBODY, MemberMention, Passage, Person

# Every deleted account has this id, so it names no one member.
DELETED_USER = "456226577798135808"

_WRITTEN_BY_MEMBERS = frozenset({"default", "reply", "0", "19"})
_kind = lru_cache(fold)


def discord_chat(fields: Json) -> Chat:
    guild, channel = fields.get("guild", {}), fields.get("channel", {})
    names = (guild.get("name"), channel.get("name"))
    return Chat(str(guild.get("id", "")), " #".join(filter(None, names)))


def discord_entry(chat: Chat, message: Json) -> ExportEntry:
    message_id = str(message.get("id", ""))
    if message["author"].get("isBot"):
        # Its text is kept, since a member may quote it.
        return ExportEntry(chat, message_id, text=str(message.get("content") or ""), skip=Skip.BOT)
    if _kind(str(message.get("type", "Default"))) not in _WRITTEN_BY_MEMBERS:
        return ExportEntry(chat, message_id, skip=Skip.SERVICE)
    typed = message.get("content") or ""
    forward = message.get("forwardedMessage") or {}
    return ExportEntry(
        chat,
        message_id,
        _member(message["author"]),
        Moment.of(datetime.fromisoformat(message["timestamp"])),
        "\n".join(filter(None, (typed, forward.get("content")))),
        reply_to="" if forward else str((message.get("reference") or {}).get("messageId") or ""),
        mentions=_mentions(typed, message.get("mentions") or []),
        attachments=tuple(
            str(file.get("fileName", "")) for file in message.get("attachments") or ()
        ),
        channel=chat.name,
        forwarded=bool(forward),
    )


def _member(user: Json) -> Person:
    if str(user["id"]) == DELETED_USER:
        return NOBODY
    handle = str(user.get("name") or "")
    return person(str(user["id"]), str(user.get("nickname") or handle), handle.lower())


def _mentions(text: str, users: list[Json]) -> tuple[MemberMention, ...]:
    """Find mentions in the text, since `users` is unordered and includes a reply's target."""
    if "@" not in text or not users:
        return ()
    members: dict[str, Person | None] = {}
    for user in users:
        member = _member(user)
        names = (user.get("nickname"), user.get("name"), user["id"])
        spellings = (
            *(f"@{name}" for name in names if name),
            f"<@{user['id']}>",
            f"<@!{user['id']}>",
        )
        members |= dict.fromkeys(spellings, member if member.id and not user.get("isBot") else None)
    longest_first = sorted(members, key=len, reverse=True)
    return tuple(
        MemberMention(Passage(*found.span()), members[found[0]])
        for found in re.finditer("|".join(map(re.escape, longest_first)), text)
    )
