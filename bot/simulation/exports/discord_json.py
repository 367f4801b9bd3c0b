"""DiscordChatExporter's JSON."""

from datetime import datetime

from bot.simulation.exports.entry import NOBODY, Chat, ExportEntry, Moment, Skip, person
from bot.simulation.exports.json_stream import Json
from policies.message import Person

# Every deleted account has this id, so it names no one member.
DELETED_USER = "456226577798135808"

_WRITTEN_BY_MEMBERS = frozenset({"Default", "Reply", "0", "19"})


def discord_chat(fields: Json) -> Chat:
    guild, channel = fields.get("guild", {}), fields.get("channel", {})
    names = (guild.get("name"), channel.get("name"))
    return Chat(str(guild.get("id", "")), " #".join(filter(None, names)))


def discord_entry(chat: Chat, message: Json) -> ExportEntry:
    message_id = str(message.get("id", ""))
    if message["author"].get("isBot"):
        return ExportEntry(chat, message_id, skip=Skip.BOT)
    if str(message.get("type", "Default")) not in _WRITTEN_BY_MEMBERS:
        return ExportEntry(chat, message_id, skip=Skip.SERVICE)
    own_words = message.get("content") or ""
    forward = message.get("forwardedMessage") or {}
    return ExportEntry(
        chat,
        message_id,
        _member(message["author"]),
        Moment.of(datetime.fromisoformat(message["timestamp"])),
        "\n".join(filter(None, (own_words, forward.get("content")))),
        reply_to="" if forward else str((message.get("reference") or {}).get("messageId") or ""),
        mention=_first_mention(own_words, message.get("mentions") or []),
        forwarded=bool(forward),
    )


def _member(user: Json) -> Person:
    if str(user["id"]) == DELETED_USER:
        return NOBODY
    handle = str(user.get("name") or "")
    return person(str(user["id"]), str(user.get("nickname") or handle), handle.lower())


def _first_mention(text: str, mentions: list[Json]) -> Person | None:
    """Go by the text: the list is in no order, and also holds whoever was replied to."""
    found = [
        (place, member)
        for member in (_member(user) for user in mentions if not user.get("isBot"))
        for spelling in (member.name, member.handle, member.id, f"!{member.id}")
        if spelling and member.id and (place := text.find(f"@{spelling}")) >= 0
    ]
    return min(found, key=lambda each: each[0])[1] if found else None
