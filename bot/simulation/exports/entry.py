"""One line of an export, whatever its format."""

import os
import re
import unicodedata
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from classifiers.errors import InputError
from policies.message import NOBODY, Form, MemberMention, Passage, Person

MAX_MESSAGE_LENGTH = 131_072  # twice the longest that any of the platforms takes

_EPOCH = datetime(1970, 1, 1)  # noqa: DTZ001
_LATEST = 7_258_118_400  # the year 2200
_INVISIBLE = re.compile("[\u00ad\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]")

# Entries share one object for each member, however many messages they wrote.
person = lru_cache(maxsize=100_000)(Person)


@lru_cache(maxsize=100_000)
def plain_name(written: str) -> str:
    """Give one spelling to names that print alike, for the formats that have no ids."""
    visible = unicodedata.normalize("NFKC", _INVISIBLE.sub("", written))
    return " ".join(visible.split()) or written.strip()


def name_key(written: str) -> str:
    """Return what a typed name is compared by: its case, an @ and a full stop don't matter."""
    name = plain_name(written).casefold()
    return name.removeprefix("@").rstrip(". ") or name


def file_name(name: str) -> str:
    """Return a file's name as text that can be written out, whatever the system's encoding."""
    return os.fsencode(name).decode(errors="replace")


def check_length(message: str, length: int) -> None:
    if length > MAX_MESSAGE_LENGTH:
        raise InputError(
            f"message {' '.join(message[:30].split())}: over the limit of "
            f"{MAX_MESSAGE_LENGTH:,} characters; remove it, or export the chat again"
        )


class Skip(StrEnum):
    """Why an entry is not judged."""

    SERVICE = "service"  # a notice from the platform, or a command to the bot
    EMPTY = "empty"
    ADMIN = "admin"
    BOT = "bot"
    OTHER_CHAT = "other_chat"


class Chat(NamedTuple):
    """A group or server. Strikes are counted separately in each."""

    id: str
    name: str = ""


class Moment(NamedTuple):
    """A time, and how it read on the exporter's clock. Both are seconds since the epoch."""

    time: float
    wall: float

    @classmethod
    def of(cls, when: datetime) -> "Moment":
        """Take a time with no zone as UTC: only the gaps between messages matter."""
        offset = when.utcoffset()
        if offset is None:
            return cls.at((when - _EPOCH).total_seconds())
        time = when.timestamp()
        return cls.at(time, time + offset.total_seconds())

    @classmethod
    def at(cls, time: float, wall: float | None = None) -> "Moment":
        if not 0 <= time <= _LATEST:
            raise ValueError("the time is not between the years 1970 and 2200")
        return cls(time, time if wall is None else wall)


def wall_clock(seconds: float) -> datetime:
    return _EPOCH + timedelta(seconds=seconds)


@dataclass(slots=True)
class ExportEntry:
    """A message, or something that a message can reply to."""

    chat: Chat
    id: str
    author: Person = NOBODY
    moment: Moment | None = None
    text: str = ""
    reply_to: str = ""
    mentions: tuple[MemberMention, ...] | None = None  # None if the format does not mark them
    quotes: tuple[Passage, ...] = ()
    attachments: tuple[str, ...] = ()
    channel: str = ""  # ids and conversations are separate in each channel
    row: int = 0  # in a table, where an id that was typed twice is not an edit
    forwarded: bool = False
    form: Form = Form.TEXT  # a sticker's `text` is the emoji that it stands for
    label: bool | None = None
    skip: Skip | None = None

    @property
    def alone(self) -> bool:
        """Whether it has no author or no time, and so is judged without strikes or patterns."""
        return self.moment is None or not self.author.id
