"""Reading a raw Telegram message: who wrote it, at whom, and where its words are."""

from collections.abc import Iterator
from typing import Any

from policies.message import Form, Medium, Passage, Person

Raw = dict[str, Any]

QUOTES = ("blockquote", "expandable_blockquote")
_MEDIA = {
    "voice": Medium.VOICE,
    "audio": Medium.AUDIO,
    "photo": Medium.PHOTO,
    "video": Medium.VIDEO,
    "video_note": Medium.VIDEO,
    "animation": Medium.VIDEO,  # which is sent as a document too, so it comes first
    "sticker": Medium.STICKER,
    "document": Medium.FILE,
}
_NAMED_FILES = ("document", "audio", "video")
_TEXT_FIELDS = {
    "poll": ("question", "description", "explanation"),
    "checklist": ("title",),
    "audio": ("title", "performer"),
    "venue": ("title", "address"),
    "poll_option_added": ("option_text",),
    "forum_topic_created": ("name",),
    "forum_topic_edited": ("name",),
}
_WITH_MORE_WORDS = frozenset(
    {"poll", "checklist", "checklist_tasks_added", "contact", "new_chat_title"}
)
# Notices of words that were put somewhere else.
_ADDITIONS = frozenset(
    {"poll_option_added", "checklist_tasks_added", "forum_topic_edited", "new_chat_title"}
)
_BESIDE_THE_TEXT = frozenset(
    {
        *_TEXT_FIELDS,
        *_WITH_MORE_WORDS,
        "rich_message",
        "reply_markup",
        "entities",
        "caption_entities",
    }
)
_RICH_TEXT_KEYS = ("text", "caption", "title", "summary", "credit", "expression")


def person(user: Raw) -> Person:
    """Read a user, or a chat that posts."""
    name = user.get("title") or f"{user.get('first_name', '')} {user.get('last_name', '')}".strip()
    return Person(str(user["id"]), name, user.get("username", "").lower())


def author(message: Raw) -> Person:
    """Find who answers for a message. `from` is a shared placeholder if a chat sent it."""
    caller = message.get("guest_bot_caller_user") or message.get("guest_bot_caller_chat")
    return person(caller or message.get("sender_chat") or message["from"])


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


def mentions(message: Raw) -> list[tuple[Raw | None, Passage]]:
    """List each mention's user, where Telegram gives one, and its place in `words`."""
    return [
        (entity.get("user"), _passage(message, entity))
        for entity in _entities(message)
        if entity["type"] in ("mention", "text_mention")
    ]


def quotes(message: Raw) -> tuple[Passage, ...]:
    if not (entities := _entities(message)):
        return ()
    return tuple(_passage(message, each) for each in entities if each["type"] in QUOTES)


def medium(message: Raw) -> Medium | None:
    if "text" in message:
        return None
    return next((medium for key, medium in _MEDIA.items() if key in message), None)


def first_topic_name(message: Raw) -> str:
    """A message in a topic replies to the topic's creation, unless it replies to another."""
    creation = message if "forum_topic_created" in message else message.get("reply_to_message", {})
    return str(creation.get("forum_topic_created", {}).get("name", ""))


def attachments(message: Raw) -> tuple[str, ...]:
    if "text" in message:
        return ()
    files = filter(None, map(message.get, _NAMED_FILES))
    return tuple(file["file_name"] for file in files if "file_name" in file)


def words(message: Raw) -> str:
    """Gather all that is written in a message, starting with its text or caption."""
    text: str = message.get("text") or message.get("caption") or ""
    if _BESIDE_THE_TEXT.isdisjoint(message):
        return text
    parts: list[str | None] = [text]
    for kind in sorted(_TEXT_FIELDS.keys() & message.keys()):
        parts += map(message[kind].get, _TEXT_FIELDS[kind])
    if not _WITH_MORE_WORDS.isdisjoint(message):
        parts += _more_words(message)
    if rich := message.get("rich_message"):
        parts.append(_rich_text(rich, "\n"))
    if markup := message.get("reply_markup"):
        parts += [button["text"] for row in markup.get("inline_keyboard", ()) for button in row]
    for entity in _entities(message):
        parts.append(entity.get("url"))
    return "\n".join(filter(None, parts))


def form(message: Raw) -> Form:
    if "forum_topic_created" in message:  # Telegram lets nobody delete this one
        return Form.TITLE
    return Form.TEXT if _ADDITIONS.isdisjoint(message) else Form.ADDITION


def _more_words(message: Raw) -> Iterator[str]:
    """Yield what is in lists and cards, leaving out what other members may have added."""
    yield message.get("new_chat_title", "")
    if contact := message.get("contact"):
        yield f"{contact['first_name']} {contact.get('last_name', '')}".strip()
    for option in message.get("poll", {}).get("options", ()):
        adder = option.get("added_by_user") or option.get("added_by_chat")
        if adder is None or str(adder["id"]) == author(message).id:
            yield option["text"]
    checklist = message.get("checklist") or message.get("checklist_tasks_added") or {}
    # A task does not say who added it.
    if not (checklist.get("others_can_add_tasks") and "edit_date" in message):
        yield from (task["text"] for task in checklist.get("tasks", ()))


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
