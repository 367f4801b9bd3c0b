"""An export that is one large JSON value: Telegram Desktop's or DiscordChatExporter's."""

from collections.abc import Iterator
from functools import cache, partial
from typing import TextIO

import orjson

from bot.simulation.exports.discord_json import discord_chat, discord_entry
from bot.simulation.exports.entry import Chat, ExportEntry
from bot.simulation.exports.json_stream import Json, MessageStream
from bot.simulation.exports.telegram_json import telegram_chat, telegram_entry
from classifiers.errors import InputError

_WRONG_SHAPE = (AttributeError, LookupError, OverflowError, RecursionError, TypeError, ValueError)
_NAME_A_CHAT = ({"id", "name"}, {"guild", "channel"})  # Telegram's keys, and Discord's


def is_json_export(opening: str) -> bool:
    """Tell one large JSON value from JSON Lines, whose first line is a whole object."""
    if not opening.startswith("{"):
        return opening.startswith("[") and opening[1:].lstrip().startswith(("{", "[", "]"))
    try:
        first = orjson.loads(opening.partition("\n")[0].partition("\r")[0])
    except orjson.JSONDecodeError:
        return True
    return any(isinstance(first.get(key), list | dict) for key in ("messages", "chats"))


def json_entries(text: TextIO) -> Iterator[ExportEntry]:
    stream = MessageStream(text)
    read_ahead = cache(partial(_read_ahead, text))
    current: Json | None = None
    chat, read = Chat(""), telegram_entry
    for number, (fields, message) in enumerate(stream, 1):
        try:
            if fields is not current:
                current = fields
                # A tool that sorts the keys puts a chat's name after its messages.
                is_named = any(keys <= fields.keys() for keys in _NAME_A_CHAT)
                all_fields = fields if is_named else read_ahead()[number]
                is_discord = "timestamp" in message
                chat = discord_chat(all_fields) if is_discord else telegram_chat(all_fields)
                read = discord_entry if is_discord else telegram_entry
            if not ("type" in message or "text" in message or "content" in message):
                raise KeyError("text")
            entry = read(chat, message)
        except _WRONG_SHAPE as error:
            cause = f"it has no {error}" if isinstance(error, KeyError) else str(error)[:100]
            raise InputError(
                f"{stream.place}: not as Telegram or Discord exports it ({cause}); "
                "export the chat again"
            ) from None
        entry.id = entry.id or str(number)
        yield entry


def _read_ahead(text: TextIO) -> dict[int, Json]:
    """Return all of each chat's fields, by the number of its first message."""
    position = text.tell()
    text.seek(0)
    chats: dict[int, Json] = {}
    current = None
    for number, (fields, _) in enumerate(MessageStream(text), 1):
        if fields is not current:
            chats[number] = current = fields
    text.seek(position)
    return chats
