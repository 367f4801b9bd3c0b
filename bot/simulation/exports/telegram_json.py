"""Telegram Desktop's `result.json`."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from bot.platforms.telegram import content
from bot.simulation.exports.entry import Chat, ExportEntry, Moment, Skip, person
from bot.simulation.exports.json_stream import Json
from bot.simulation.exports.telegram_commands import is_unjudged_command
from policies.message import NOBODY, Form, MemberMention, Passage, Person

_MORE_WORDS = ("poll", "rich_message", "inline_bot_buttons")


def telegram_chat(fields: Json) -> Chat:
    name = str(fields.get("name") or "")
    return Chat(str(fields.get("id", name)), name)


def telegram_entry(chat: Chat, message: Json) -> ExportEntry:
    message_id = str(message.get("id", ""))
    if message.get("type") in ("service", "unsupported"):
        # Every message in a forum topic replies to its root, which is no attack on its creator.
        is_root = message.get("action") == "topic_created"
        actor = NOBODY if is_root else _sender(message, "actor", "actor_id")
        return ExportEntry(chat, message_id, actor, skip=Skip.SERVICE)

    author = _sender(message, "from", "from_id")
    pieces = message.get("text") or message.get("text_entities") or ""
    if author.id.startswith("channel") and (
        author.id == f"channel{chat.id}" or "saved_from" in message
    ):  # an anonymous admin, or the linked channel, to which every comment replies
        return ExportEntry(chat, message_id, skip=Skip.ADMIN)
    elsewhere, forwarded = "reply_to_peer_id" in message, "forwarded_from" in message
    sticker = str(message.get("sticker_emoji") or "")
    text = _words(message, pieces) or sticker
    mentions, quotes = ((), ()) if isinstance(pieces, str) else _mentions_and_quotes(pieces)
    return ExportEntry(
        chat,
        message_id,
        author,
        _moment(message),
        text,
        reply_to="" if elsewhere else str(message.get("reply_to_message_id") or ""),
        mentions=mentions,
        quotes=quotes,
        attachments=(str(message["file_name"]),) if "file_name" in message else (),
        forwarded=forwarded,
        form=Form.STICKER if sticker else Form.TEXT,
        skip=Skip.SERVICE if is_unjudged_command(text) and not forwarded else None,
    )


def _sender(message: Json, name_key: str, id_key: str) -> Person:
    name = str(message.get(name_key) or "")
    return person(str(message.get(id_key) or name), name)


def _moment(message: Json) -> Moment | None:
    local = Moment.of(datetime.fromisoformat(message["date"])) if "date" in message else None
    if "date_unixtime" in message:
        return Moment.at(float(message["date_unixtime"]), local.wall if local else None)
    return local


def _joined(pieces: str | list[Any]) -> str:
    if isinstance(pieces, str):
        return pieces
    return "".join([piece if isinstance(piece, str) else piece["text"] for piece in pieces])


def _words(message: Json, pieces: str | list[Any]) -> str:
    """Put a message in the Bot API's shape, so that it reads as it would to the live bot."""
    if isinstance(pieces, str) and message.keys().isdisjoint(_MORE_WORDS):
        return pieces
    poll = message.get("poll", {})
    options = [{"text": _joined(answer["text"])} for answer in poll.get("answers", ())]
    buttons = [
        {"text": each.get("text")} for row in message.get("inline_bot_buttons", ()) for each in row
    ]
    return content.words(
        {
            "text": _joined(pieces),
            "entities": [{"url": piece.get("href")} for piece in pieces if isinstance(piece, dict)],
            "poll": poll and {"question": _joined(poll["question"]), "options": options},
            "rich_message": message.get("rich_message"),
            "reply_markup": {"inline_keyboard": [buttons]},
        }
    )


def _mentions_and_quotes(
    pieces: list[Any],
) -> tuple[tuple[MemberMention, ...], tuple[Passage, ...]]:
    marked = list(_marked(pieces))
    quotes = tuple(passage for piece, passage in marked if piece.get("type") in content.QUOTES)
    return tuple(_mentions(marked)), quotes


def _marked(pieces: list[Any]) -> Iterator[tuple[Json, Passage]]:
    """Yield each piece that is more than plain text, and its place in the whole text."""
    start = 0
    for piece in pieces:
        end = start + len(piece if isinstance(piece, str) else piece["text"])
        if not isinstance(piece, str):
            yield piece, Passage(start, end)
        start = end


def _mentions(marked: list[tuple[Json, Passage]]) -> Iterator[MemberMention]:
    for piece, passage in marked:
        if piece.get("type") == "mention_name":
            yield MemberMention(passage, person(f"user{piece['user_id']}", piece["text"]))
        elif piece.get("type") == "mention":
            yield MemberMention(passage, Person.by_handle(piece["text"]))
