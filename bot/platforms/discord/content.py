"""Reading a raw Discord message: whether a member wrote it, who, and where its words are."""

from collections.abc import Iterator
from typing import Any, cast

from discord import MessageType

from bot.platforms.discord.internals import Payload

TYPED = (MessageType.default.value, MessageType.reply.value)
ANSWERS = (*TYPED, MessageType.chat_input_command.value, MessageType.context_menu_command.value)
# The system's notices, whose author has named a thread.
OPENED, RENAMED = MessageType.thread_created.value, MessageType.channel_name_change.value
OPENED_FROM_MESSAGE = MessageType.thread_starter_message.value
FOR_SERVER, FOR_USER = "0", "1"  # how an app is installed

_TEXT_KEYS = ("title", "description", "name", "value", "text", "content", "label", "placeholder")
_TEXTLESS = ("emoji", "media", "file", "image", "thumbnail", "video", "provider")


def is_written(data: Payload) -> bool:
    """Tell what a member or a webhook wrote from what the system or a bot did."""
    if webhook := data.get("webhook_id"):
        # An app's answer to a command comes from a webhook that has the application's id.
        if webhook == data.get("application_id"):
            return is_through_app(data)
        return data["type"] in TYPED
    if data["type"] == OPENED:
        # With another id, it announces a thread that has a starter message of its own.
        is_only_trace = data["id"] == data["message_reference"]["channel_id"]
        return is_only_trace and not data["author"].get("bot")
    return data["type"] in (*TYPED, RENAMED, OPENED_FROM_MESSAGE) and not data["author"].get("bot")


def is_through_app(data: Payload) -> bool:
    """Say whether it was posted by an app that a member, and not the server, has installed."""
    if "interaction_metadata" not in data:
        return False
    owners = data["interaction_metadata"].get("authorizing_integration_owners", {})
    return data["type"] in ANSWERS and FOR_USER in owners and FOR_SERVER not in owners


def writer(data: Payload) -> Payload:
    """Find the user who answers for a message. For an app's, that is whoever installed it."""
    if not is_through_app(data):
        return cast(Payload, data["author"])
    used = data["interaction_metadata"]
    owner = used["authorizing_integration_owners"][FOR_USER]
    # Someone who only pressed the app's button did not choose what it says.
    return used["user"] if used["user"]["id"] == owner else {"id": owner, "username": ""}


def words(data: Payload) -> str:
    """Gather all that is written in a message, starting with its content."""
    parts = [data.get("content")]
    if poll := data.get("poll"):
        parts += _texts_in([poll["question"], poll["answers"]])
    for file in data.get("attachments") or ():
        parts.append(file.get("description"))
    for snapshot in data.get("message_snapshots") or ():
        parts.append(words(snapshot["message"]))
    if is_through_app(data):  # anyone else's embeds are previews of links
        embeds = [each for each in data.get("embeds", ()) if each.get("type", "rich") == "rich"]
        parts += _texts_in([embeds, data.get("components")])
    return "\n".join(filter(None, parts))


def file_names(data: Payload) -> tuple[str, ...]:
    """Discord strips Arabic from `filename`, and keeps the name as it was given in `title`."""
    return tuple(file.get("title") or file["filename"] for file in data.get("attachments") or ())


def _texts_in(node: Any) -> Iterator[str]:
    if isinstance(node, list):
        for child in node:
            yield from _texts_in(child)
    elif isinstance(node, dict):
        for key, child in node.items():
            if key in _TEXT_KEYS and isinstance(child, str):
                yield child
            elif key not in _TEXTLESS:
                yield from _texts_in(child)
