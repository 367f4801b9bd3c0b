"""A chat message, as any platform or export delivers it."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Person:
    """Someone who posts: a member, or a channel or webhook that a member posts as."""

    id: str
    name: str = ""
    handle: str = ""  # what follows the @, in lower case


@dataclass(frozen=True, slots=True)
class Message:
    """One message, or one edit of it. `text` holds the author's own words, never a quote."""

    chat: str  # the platform's id for the group or server
    channel: str  # where `id` is valid: a Discord channel, or the Telegram chat it arrived in
    id: str
    author: Person
    time: float  # seconds since the epoch; of the edit, for an edit
    text: str
    target: Person | None = None  # whom it first mentions, or else replies to
    topic: str = ""
    scopes: tuple[str, ...] = ()  # the roles and channels that an exemption could name
    exempt: bool = False  # the platform shows that it comes from an admin
    forwarded: bool = False
    original: bool = True  # false for an edit, or an album's later items: no part of a flood

    @property
    def key(self) -> str:
        """What makes it the same message when it is edited or delivered again."""
        return f"{self.channel}:{self.id}"
