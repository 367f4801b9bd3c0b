"""Replying كتم or حظر, as Arabic groups are used to doing with other bots."""

import re
from dataclasses import replace

from bot.commands.bare_requests import is_fresh, replied_to, request_from
from bot.domain.requests import Request
from policies.durations import split_duration
from policies.message import Message

_LIFT = "(?:[اإ]لغاء|فك) (?:ال)?"
_WORDS = {
    "unmute": f"{_LIFT}(?:كتم|تقييد)",
    "unban": f"{_LIFT}حظر",
    "del": "مسح|حذف",
    "warn": "[اإ]نذار|تحذير",
    "kick": "طرد",
    "mute": "كتم|تقييد",
    "ban": "حظر",
}
_TIMED = ("mute", "ban")
_ORDER = re.compile(
    "(?:{})(?P<length> .{{1,30}})?".format(
        "|".join(f"(?P<{command}>{words})" for command, words in _WORDS.items())
    )
)


def order_in(message: Message, words: str) -> Request | None:
    """Read a message as an order only if it is nothing else: حظر التجول bans nobody."""
    if message.target is None or not is_fresh(message):
        return None
    order = _ORDER.fullmatch(words.strip())
    if order is None:
        return None
    command, length = next(each for each in _WORDS if order[each]), order["length"] or ""
    _, leftover = split_duration(length)
    if leftover or (length and command not in _TIMED):
        return None
    # The parent's text is left out, since a request is stored before its maker's rights are known.
    parent = replied_to(message)
    return replace(
        request_from(message, command + length, parent and replace(parent, text="", quotes=())),
        user=None if message.author.id == message.chat else message.author,
        person=message.target,
    )
