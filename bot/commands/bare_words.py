"""Replying كتم or حظر, as Arabic groups are used to doing with other bots."""

import re

from bot.domain.places import Place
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
    if message.target is None or message.forwarded or not message.original:
        return None
    order = _ORDER.fullmatch(words.strip())
    if order is None:
        return None
    command, length = next(each for each in _WORDS if order[each]), order["length"] or ""
    _, leftover = split_duration(length)
    if leftover or (length and command not in _TIMED):
        return None
    return Request(
        id=f"bare:{message.key}",
        user=None if message.author.id == message.chat else message.author,
        line=command + length,
        place=Place(message.channel, message.topic),
        time=message.time,
        chat=message.chat,
        message_id=message.id,
        person=message.target,
        subject=_replied_to(message),
        bare=True,
    )


def _replied_to(reply: Message) -> Message | None:
    """Its text is left out, since a request is stored before its maker's rights are known."""
    parent = reply.parent
    if parent is None or parent.author is None or not parent.by_member:
        return None
    return Message(
        reply.chat, reply.channel, parent.id, parent.author, reply.time, "", topic=reply.topic
    )
