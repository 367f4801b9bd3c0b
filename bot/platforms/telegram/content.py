"""Reading a raw Telegram message: who wrote it, at whom, and where its words are."""

import re
from collections.abc import Iterator
from typing import Any

from policies.message import Passage, Person

Raw = dict[str, Any]

QUOTES = ("blockquote", "expandable_blockquote")
_NAMED_FILES = ("document", "audio", "video")
_REPORT = re.compile(r"/report(?:\s|$)", re.IGNORECASE)
_RICH_TEXT_KEYS = ("text", "caption", "title", "summary", "credit", "expression")


def person(user: Raw) -> Person:
    """Read a user, or a chat that posts."""
    name = user.get("title") or f"{user.get('first_name', '')} {user.get('last_name', '')}".strip()
    return Person(str(user["id"]), name, user.get("username", "").lower())


def author(message: Raw) -> Person:
    """Find who answers for a message. `from` is a shared placeholder if a chat sent it."""
    return person(
        message.get("guest_bot_caller_user") or message.get("sender_chat") or message["from"]
    )


def is_from_admins(message: Raw) -> bool:
    """Say whether it is an anonymous admin's, or the linked channel's."""
    sender = message.get("sender_chat")
    return bool(
        sender and (sender["id"] == message["chat"]["id"] or "is_automatic_forward" in message)
    )


def topic(message: Raw) -> str:
    return str(message["message_thread_id"]) if message.get("is_topic_message") else ""


def replied_to(message: Raw) -> Raw | None:
    """Return a real reply's parent: not a topic's root, a commented post or a bot's message."""
    parent: Raw | None = message.get("reply_to_message")
    if (
        parent is None
        or "forum_topic_created" in parent
        or str(parent["message_id"]) == topic(message)
        or parent.get("is_automatic_forward")
        or ("sender_chat" not in parent and parent.get("from", {"is_bot": True}).get("is_bot"))
    ):
        return None
    return parent


def mentions(message: Raw) -> Iterator[tuple[Raw | None, Passage]]:
    """Yield each mention's user, where Telegram gives one, and its place in `words`."""
    for entity in _entities(message):
        if entity["type"] in ("mention", "text_mention"):
            yield entity.get("user"), _passage(message, entity)


def quotes(message: Raw) -> tuple[Passage, ...]:
    return tuple(_passage(message, each) for each in _entities(message) if each["type"] in QUOTES)


def attachments(message: Raw) -> tuple[str, ...]:
    files = filter(None, map(message.get, _NAMED_FILES))
    return tuple(file["file_name"] for file in files if "file_name" in file)


def is_report(text: str) -> bool:
    """Say whether a text is a /report that names no bot. What follows it is the reported words."""
    return bool(_REPORT.match(text))


def words(message: Raw) -> str:
    """Gather all that is written in a message, starting with its text or caption."""
    parts = [message.get("text") or message.get("caption")]
    if poll := message.get("poll"):
        parts += [poll["question"], poll.get("description")]
        parts += [option["text"] for option in poll["options"]]
    if checklist := message.get("checklist"):
        parts += [checklist["title"], *(task["text"] for task in checklist["tasks"])]
    if rich := message.get("rich_message"):
        parts.append(_rich_text(rich, "\n"))
    if markup := message.get("reply_markup"):
        parts += [button["text"] for row in markup.get("inline_keyboard", ()) for button in row]
    for entity in _entities(message):
        parts.append(entity.get("url"))
    return "\n".join(filter(None, parts))


def _entities(message: Raw) -> list[Raw]:
    return message.get("entities") or message.get("caption_entities") or []


def _passage(message: Raw, entity: Raw) -> Passage:
    """Telegram counts UTF-16 units, of which an emoji takes two."""
    units = (message.get("text") or message["caption"]).encode("utf-16-le", "replace")
    start, end = entity["offset"], entity["offset"] + entity["length"]
    return Passage(*(len(units[: 2 * n].decode("utf-16-le", "replace")) for n in (start, end)))


def _rich_text(node: Any, separator: str) -> str:
    """Flatten blocks one to a line, and the styled pieces of one text with nothing between."""
    if isinstance(node, list):
        return separator.join(_rich_text(child, separator) for child in node)
    if isinstance(node, dict):
        parts = (
            _rich_text(child, "" if key in _RICH_TEXT_KEYS else "\n")
            for key, child in node.items()
            if key in _RICH_TEXT_KEYS or isinstance(child, list | dict)
        )
        return "\n".join(filter(None, parts))
    return node if isinstance(node, str) else ""
