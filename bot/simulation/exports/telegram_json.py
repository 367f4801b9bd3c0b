"""Telegram Desktop's `result.json`."""

from datetime import datetime
from typing import Any

from bot.simulation.exports.entry import NOBODY, Chat, Entry, Moment, Skip, person
from bot.simulation.exports.json_stream import Json
from policies.message import Person


def telegram_chat(fields: Json) -> Chat:
    name = str(fields.get("name") or "")
    return Chat(str(fields.get("id", name)), name)


def telegram_entry(chat: Chat, message: Json) -> Entry:
    message_id = str(message.get("id", ""))
    if message.get("type", "message") != "message":
        # Every message in a forum topic replies to its root, which is no attack on its creator.
        is_root = message.get("action") == "topic_created"
        actor = NOBODY if is_root else _sender(message, "actor", "actor_id")
        return Entry(chat, message_id, actor, skip=Skip.SERVICE)

    author = _sender(message, "from", "from_id")
    pieces = message.get("text") or message.get("text_entities") or ""
    text = pieces if isinstance(pieces, str) else _joined(pieces)
    for key in ("rich_message", "poll", "inline_bot_buttons"):
        if key in message:
            text = "\n".join(filter(None, (text, _words(message[key]))))
    if author.id.startswith("channel") and (
        author.id == f"channel{chat.id}" or "saved_from" in message
    ):  # an anonymous admin, or the linked channel, to which every comment replies
        return Entry(chat, message_id, skip=Skip.ADMIN)
    elsewhere = "reply_to_peer_id" in message
    return Entry(
        chat,
        message_id,
        author,
        _moment(message),
        text,
        reply_to="" if elsewhere else str(message.get("reply_to_message_id") or ""),
        mention=None if isinstance(pieces, str) else _first_mention(pieces),
        forwarded="forwarded_from" in message,
    )


def by_handle(mention: str) -> Person:
    """Stand in for a member whom an export knows only by their @handle."""
    return person(mention.lower(), mention, mention.lower().removeprefix("@"))


def _sender(message: Json, name_key: str, id_key: str) -> Person:
    name = str(message.get(name_key) or "")
    return person(str(message.get(id_key) or name), name)


def _moment(message: Json) -> Moment | None:
    local = Moment.of(datetime.fromisoformat(message["date"])) if "date" in message else None
    if "date_unixtime" in message:
        return Moment.at(float(message["date_unixtime"]), local.wall if local else None)
    return local


def _joined(pieces: list[Any]) -> str:
    """Return a text, and under it the address behind each of its links."""
    text = "".join([piece if isinstance(piece, str) else piece["text"] for piece in pieces])
    links = [piece["href"] for piece in pieces if isinstance(piece, dict) and "href" in piece]
    return "\n".join([text, *links])


def _words(node: Any, between: str = "\n") -> str:
    """Gather the text of a poll or a rich message, at any depth."""
    if isinstance(node, list):
        return between.join(filter(None, map(_words, node)))
    if isinstance(node, dict):
        parts = (
            _words(value, "" if key == "text" else "\n")
            for key, value in node.items()
            if key in ("text", "question") or not isinstance(value, str)
        )
        return "\n".join(filter(None, parts))
    return node if isinstance(node, str) else ""


def _first_mention(pieces: list[Any]) -> Person | None:
    for piece in pieces:
        kind = None if isinstance(piece, str) else piece.get("type")
        if kind == "mention_name":
            return person(f"user{piece['user_id']}", piece["text"])
        if kind == "mention":
            return by_handle(piece["text"])
    return None
