"""A chat message, as any platform or export delivers it."""

from enum import StrEnum
from functools import cached_property
from typing import NamedTuple, Self

from policies.file_names import file_words
from policies.values import value


@value
class Person:
    """Someone who posts: a member, or a channel or webhook that a member posts as."""

    id: str
    name: str = ""
    handle: str = ""  # what follows the @, in lower case

    @classmethod
    def by_handle(cls, written: str) -> Self:
        """Stand in for someone who is known only by an @handle."""
        handle = written.removeprefix("@").lower()
        return cls(f"@{handle}", written, handle)

    @property
    def identified(self) -> bool:
        return not self.id.startswith("@")


NOBODY = Person("")


def pair_of(one: str, other: str) -> tuple[str, str]:
    """Return two member ids in a fixed order, so that a pair has one key."""
    return min(one, other), max(one, other)


class Passage(NamedTuple):
    """A stretch of a text: `text[start:end]`."""

    start: int
    end: int


@value
class MemberMention:
    """Where a text mentions someone."""

    passage: Passage
    member: Person | None  # None for a bot or a deleted account


@value
class Parent:
    """The message that another one replies to, as far as it is known."""

    id: str
    author: Person | None = None
    text: str | None = None  # None if it has been deleted, or is not at hand
    quotes: tuple[Passage, ...] = ()
    by_member: bool = True  # false for a bot's message or a system notice


class Form(StrEnum):
    """How something was said. A sticker's text is its emoji, and so is a reaction's."""

    TEXT = "text"
    STICKER = "sticker"
    REACTION = "reaction"  # its parent is the message that it was put on
    # Its words outlast its deletion: a poll's new option, say, or a forum post's title.
    ADDITION = "addition"
    TITLE = "title"  # of a topic or a thread, with no message that could be deleted
    NAME = "name"  # its author's display name or tag

    @cached_property
    def is_emoji(self) -> bool:
        return self in (Form.STICKER, Form.REACTION)


class Medium(StrEnum):
    """What a message holds that is not text."""

    VOICE = "voice"
    AUDIO = "audio"
    PHOTO = "photo"
    VIDEO = "video"
    STICKER = "sticker"
    FILE = "file"


@value
class Message:
    """One message, or one edit of it. The judge decides which parts are the author's own words."""

    chat: str  # the platform's id for the group or server
    channel: str  # where `id` is valid: a Discord channel, or the Telegram chat it arrived in
    id: str
    author: Person
    time: float  # seconds since the epoch; of the edit, for an edit
    text: str  # all that is written in it, quotes and mentions included
    mentions: tuple[MemberMention, ...] = ()  # in the order that they are written
    quotes: tuple[Passage, ...] = ()  # formatted as quotes; a line typed after "> " is one too
    parent: Parent | None = None
    attachments: tuple[str, ...] = ()  # the files' names
    author_tag: str = ""  # shown beside the author's name
    topic: str = ""
    scopes: tuple[str, ...] = ()  # the roles and channels that an exemption could name
    exempt: bool = False  # its author is an admin, or is exempt from moderation
    forwarded: bool = False
    original: bool = True  # false for an edit, or an album's later items: no part of a flood
    form: Form = Form.TEXT
    medium: Medium | None = None
    inferred_target: Person | None = None  # set by the judge, from the conversation

    @classmethod
    def of_text(cls, text: str) -> Self:
        """Make a message of a text that is in no chat, so that it can be checked."""
        return cls("", "", "", NOBODY, 0.0, text)

    @property
    def has_words(self) -> bool:
        return bool(self.text or file_words(self.attachments))

    @property
    def key(self) -> str:
        """What makes it the same message when it is edited or delivered again."""
        return self.key_of(self.id)

    def key_of(self, message_id: str) -> str:
        """Return the key of any message in the same channel."""
        return f"{self.channel}:{message_id}"

    @property
    def target(self) -> Person | None:
        """The target that the judge inferred, or else the member mentioned or replied to."""
        if self.inferred_target:
            return self.inferred_target
        replied_to = self.parent.author if self.parent and self.parent.by_member else None
        if not self.mentions:
            return replied_to
        mentioned = [mention.member for mention in self.mentions if mention.member]
        identified = next((member for member in mentioned if member.identified), None)
        # An @handle that has not been seen may well be that of the member replied to.
        return identified or replied_to or next(iter(mentioned), None)
