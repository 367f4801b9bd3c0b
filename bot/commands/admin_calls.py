"""Replying with @admin, as members are used to doing with other bots."""

import re

from bot.domain.places import Place
from bot.domain.requests import Request
from policies.message import Message

_CALL = re.compile(r"(?<![\w/])@(?:admins?|(?:ال)?[اأ]دمن)(?!\w|\.\w)", re.IGNORECASE)


def report_in(message: Message) -> Request | None:
    """Read a reply that calls the admins as a report of its parent, with the rest as the reason."""
    parent = message.parent
    if not (parent and parent.author and parent.by_member and _CALL.search(message.text)):
        return None
    if message.forwarded or not message.original:
        return None
    reported = Message(
        chat=message.chat,
        channel=message.channel,
        id=parent.id,
        author=parent.author,
        time=message.time,
        text=parent.text or "",
        quotes=parent.quotes,
        topic=message.topic,
    )
    return Request(
        id=f"bare:{message.key}",
        user=message.author,
        line=f"report {_CALL.sub('', message.text)}",
        place=Place(message.channel, message.topic),
        time=message.time,
        chat=message.chat,
        message_id=message.id,
        subject=reported,
        bare=True,
    )
