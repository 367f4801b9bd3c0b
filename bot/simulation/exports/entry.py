"""One line of an export, whatever its format."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from policies.message import MemberMention, Passage, Person

NOBODY = Person("")

_EPOCH = datetime(1970, 1, 1)  # noqa: DTZ001
_LATEST = 7_258_118_400  # the year 2200

# Entries share one object for each member, however many messages they wrote.
person = lru_cache(maxsize=100_000)(Person)


class Skip(StrEnum):
    """Why an entry is not judged."""

    SERVICE = "service"  # a notice from the platform, or a /report
    EMPTY = "empty"
    ADMIN = "admin"
    BOT = "bot"
    OTHER_CHAT = "other_chat"


class Chat(NamedTuple):
    """A group or server: the reach of a strike."""

    id: str
    name: str = ""


class Moment(NamedTuple):
    """A time, and how it read on the exporter's clock. Both are seconds since the epoch."""

    time: float
    wall: float

    @classmethod
    def of(cls, when: datetime) -> "Moment":
        """Take a time with no zone as UTC: only the gaps between messages matter."""
        wall = (when.replace(tzinfo=None) - _EPOCH).total_seconds()
        return cls.at(when.timestamp() if when.tzinfo else wall, wall)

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
    channel: str = ""  # where `id` is unique, and the reach of a conversation
    row: int = 0  # in a table, where an id that was typed twice is not an edit
    forwarded: bool = False
    label: bool | None = None
    skip: Skip | None = None

    @property
    def alone(self) -> bool:
        """Whether it lacks what strikes and patterns are counted by."""
        return self.moment is None or not self.author.id
