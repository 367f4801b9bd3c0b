"""Replying with @admin, as members are used to doing with other bots."""

import re

from bot.commands.bare_requests import is_fresh, replied_to, request_from
from bot.domain.requests import Request
from policies.message import Message

_CALL = re.compile(r"(?<![\w/])@(?:admins?|(?:ال)?[اأ]دمن)(?!\w|\.\w)", re.IGNORECASE)


def report_in(message: Message) -> Request | None:
    """Read a reply that calls the admins as a report of its parent, with the rest as the reason."""
    if not (message.parent and _CALL.search(message.text)) or not is_fresh(message):
        return None
    if (reported := replied_to(message)) is None:
        return None
    return request_from(message, f"report {_CALL.sub('', message.text)}", reported)
