"""Replying كتم or حظر, as Arabic groups are used to doing with other bots."""

import re

from bot.domain.places import Place
from bot.domain.requests import Request
from policies.durations import split_duration
from policies.message import Message

_ORDER = re.compile(
    r"(?P<unmute>(?:[اإ]لغاء|فك) (?:ال)?كتم)|(?P<unban>(?:[اإ]لغاء|فك) (?:ال)?حظر)"
    r"|(?P<warn>[اإ]نذار)|(?P<ban>حظر)|(?P<mute>كتم(?: .{1,30})?)"
)


def order_in(message: Message, words: str) -> Request | None:
    """Read a message as an order only if it is nothing else: حظر التجول bans nobody."""
    if message.target is None or message.forwarded or not message.original:
        return None
    order = _ORDER.fullmatch(words.strip())
    if order is None:
        return None
    length = order[0].removeprefix("كتم") if order["mute"] else ""
    if split_duration(length)[1]:
        return None
    return Request(
        id=f"bare:{message.key}",
        user=None if message.author.id == message.chat else message.author,
        line=f"{order.lastgroup}{length}",
        place=Place(message.channel, message.topic),
        time=message.time,
        chat=message.chat,
        message_id=message.id,
        person=message.target,
        bare=True,
    )
