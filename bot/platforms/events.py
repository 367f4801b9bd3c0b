"""What an adapter hands to the core, besides messages."""

from dataclasses import dataclass
from typing import Protocol

from policies.message import Message, Person


@dataclass(frozen=True, slots=True)
class Place:
    """Somewhere the bot can post: a group's channel or topic, or someone's private chat."""

    channel: str  # the user's id, when `private`
    topic: str = ""
    private: bool = False


@dataclass(frozen=True, slots=True)
class Request:
    """A command or a button press. It is stored until it has taken effect."""

    id: str  # unique on its platform, and the same if it is delivered again
    user: Person | None  # None for an anonymous admin
    line: str  # the command's name, without a slash, then its arguments
    place: Place
    time: float
    chat: str | None = None  # the group or server it was made in; None in a private chat
    group: int | None = None  # the group that a button or a link names; not to be trusted
    pressed: bool = False
    unseen: bool = False  # the pressed post is in a group, but only its presser sees it
    bare: bool = False  # an ordinary message that reads as an order
    message_id: str = ""  # the typed command, or the post that holds the pressed button
    person: Person | None = None  # whom it names
    scope: str = ""  # the role or channel that it names, as in `Message.scopes`
    scope_name: str = ""  # what people call it
    subject: Message | None = None  # the message that it replies to or reports
    attachment: str = ""  # for `Platform.download`


@dataclass(frozen=True, slots=True)
class Joined:
    """The bot is in a group: just added, found there on start, or given other rights."""

    chat: str
    title: str
    channel: str  # where to introduce itself; empty if it can post nowhere


@dataclass(frozen=True, slots=True)
class Left:
    """The bot was removed from a group."""

    chat: str


@dataclass(frozen=True, slots=True)
class Migrated:
    """A group has a new platform id."""

    chat: str
    new_chat: str


@dataclass(frozen=True, slots=True)
class AdminsChanged:
    """Someone in a group was promoted or demoted."""

    chat: str


Event = Message | Request | Joined | Left | Migrated | AdminsChanged


class Intake(Protocol):
    """The core, as an adapter sees it."""

    async def receive(self, events: list[Event], positions: dict[str, str] | None = None) -> None:
        """Return once all that the events call for is stored; only then acknowledge them.

        It waits out a database that is locked, full or away. Events may be delivered twice.
        `positions` are the adapter's own bookmarks, stored after the events they cover.
        """

    async def positions(self) -> dict[str, str]:
        """Return the bookmarks stored so far."""
