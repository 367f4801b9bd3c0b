"""What the core asks of a platform. A third platform implements this and nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from bot.domain.places import Place
from bot.domain.refusals import Refusal
from bot.domain.requests import Request
from bot.platforms.events import Intake
from bot.text.posts import Post
from policies.message import Message, Person


class Right(StrEnum):
    """What someone may do in a group."""

    MEMBER = "member"
    DELETE = "delete"
    RESTRICT = "restrict"
    BAN = "ban"
    MANAGE = "manage"


MODERATING = frozenset({Right.DELETE, Right.RESTRICT, Right.BAN})
STAFF = MODERATING | {Right.MANAGE}  # any one of these makes someone a moderator


class RefusedError(Exception):
    """A permanent refusal, never retried."""

    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal)
        self.refusal = refusal


class TransientError(Exception):
    """A timeout, a server error or a rate limit. `after` is the wait that the platform named."""

    def __init__(self, after: float | None = None) -> None:
        super().__init__(after)
        self.after = after


@dataclass(frozen=True, slots=True)
class Restriction:
    """A limit that someone is under now."""

    until: float  # infinite if it has no end
    silenced: bool = True  # false if they may still send text


@dataclass(frozen=True, slots=True)
class WordFilter:
    """Words for a platform to block by itself, before anyone sees them."""

    words: Sequence[str]  # one that ends in * matches any word that starts so
    exempt: Sequence[str]  # roles and channels, as in `Message.scopes`
    explanation: str  # for the member whose message is blocked


@dataclass(frozen=True, slots=True)
class Option:
    """An argument of a command, for platforms whose menus list them."""

    name: str
    description: str
    choices: tuple[str, ...] = ()
    required: bool = False


@dataclass(frozen=True, slots=True)
class MenuEntry:
    """A command in a platform's menu.

    Options named `member`, `role`, `channel` and `file` fill a request's `person`, `scope` and
    `attachment`. The others are text, and fill its `options`.
    """

    name: str
    descriptions: dict[str, str]  # by language
    right: Right | None  # None if anyone may use it
    options: tuple[Option, ...] = ()
    any_moderator: bool = False  # any other moderator's right will do in the place of `right`


class Platform(Protocol):
    """An adapter. Each call that reaches the platform raises only the two errors above."""

    name: str
    filters_words: bool  # whether it can enforce a `WordFilter`
    pace: float  # seconds between the bot's own posts in one place
    pings_show_names: bool  # whether a ping is always drawn as the member's own name
    ephemeral: bool  # whether an answer in a group is seen by the asker alone

    @property
    def duties(self) -> Sequence[str]:
        """Name what this process receives. No two processes may be doing the same one."""

    @property
    def listening(self) -> bool:
        """Say whether a message sent now would arrive here, as far as can be known."""

    async def sign_in(self) -> None:
        """Make the calls below possible without receiving anything, so that `run` is not needed."""

    async def run(self, intake: Intake, menu: Sequence[MenuEntry], /) -> None:
        """Connect and deliver events until cancelled; raise InputError if it never can."""

    async def ready(self) -> None:
        """Return once the calls below can be made."""

    async def close(self) -> None:
        """Release the connection, which outlives `run` so that work in hand can finish."""

    def serves(self, chat: str) -> bool:
        """Say whether this process, of those that share the database, acts in a group."""

    def is_alias(self, user: str) -> bool:
        """Say whether an id is that of a channel or a webhook, and not of a person."""

    async def locate(self, address: str) -> tuple[str, Place]:
        """Find the group, and the place in it, that an operator means by an id."""

    async def present_id(self, chat: str) -> str | None:
        """Return a group's present id, or None if the bot is no longer in it."""

    def may_migrate(self, chat: str) -> bool:
        """Say whether a group is of a kind that can be given a new id."""

    async def rights(self, chat: str, user: str) -> frozenset[Right]:
        """Ask afresh. An outsider has none. One who is muted, or may comment, is a member."""

    async def name_of(self, chat: str, user: str) -> str:
        """Ask afresh for the name that a group sees. It may be empty for one who is not in it."""

    async def own_rights(self, chat: str) -> frozenset[Right]: ...

    async def obstacles(self, chat: str) -> list[Refusal]:
        """List what would make a sanction fail in a group, whatever the bot's rights."""

    async def admins(self, chat: str) -> list[Person]:
        """List the people who run a group, and any channel that speaks for it, as far as known."""

    async def may_review_in(self, chat: str, place: Place, user: str | None) -> bool:
        """Say whether a place is closed to the group's members, and run by `user` if given."""

    async def can_read(self, chat: str, place: Place, user: str) -> bool:
        """Say whether someone is known to have access to a group's review chat."""

    async def delete(self, channel: str, message_ids: Sequence[str]) -> None:
        """Delete up to 100 messages. One that is already gone is no error."""

    async def remove_reaction(self, channel: str, message_id: str, user: str, emoji: str) -> None:
        """Take a member's reaction off a message. One that is already gone is no error."""

    async def restriction(self, chat: str, user: str) -> Restriction | None: ...

    async def mute(self, chat: str, user: str, until: float, reason: str) -> float:
        """Return when it will end: `until`, unless that is too near for the platform."""

    async def unmute(self, chat: str, user: str, reason: str) -> None: ...

    async def ban(self, chat: str, user: str, reason: str) -> None: ...

    async def is_banned(self, chat: str, user: str) -> bool:
        """Answer yes where the platform cannot tell."""

    async def unban(self, chat: str, user: str, reason: str) -> None:
        """Lift a ban. Someone who is not banned is left as they are."""

    async def set_word_filter(self, chat: str, wanted: WordFilter | None) -> None:
        """Make, update or remove the bot's own filter. Any other is left alone."""

    async def send(self, place: Place, post: Post) -> str:
        """Post, and return the new message's id."""

    async def edit(self, place: Place, message_id: str, post: Post) -> None:
        """Rewrite one of the bot's own posts."""

    async def answer(self, request: Request, post: Post | None, *, replace: bool = False) -> str:
        """Answer where a request was made, unseen by others if `ephemeral` or if it was unseen.

        `replace` rewrites the post whose button was pressed. Any other answer to a press is for
        the presser's eyes only. With no post, only acknowledge it.

        Return the id of a new message that others can see, or else an empty string.
        """

    async def reported(self, request: Request) -> Message | None:
        """Find the group message that a report is about: its `subject`, or one that it links to."""

    async def download(self, attachment: str, limit: int) -> bytes:
        """Fetch a request's attachment, or its first `limit` bytes."""

    def link(self, chat: str, channel: str, message_id: str) -> str | None:
        """Give the address of a message, or of the spot where it was."""
