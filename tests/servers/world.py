"""The people, groups and messages that a local server keeps, alike on both platforms."""

import time
from dataclasses import dataclass, field

# What an admin may be given. The bot needs the first three.
MODERATING = ("delete", "restrict", "ban")
RIGHTS = (*MODERATING, "manage", "pin")


def _now():
    return time.time()  # looked up each time, since a test may move the clock


@dataclass(eq=False)
class User:
    id: str
    name: str
    handle: str = ""
    kind: str = "person"  # or "bot", or "alias": a Telegram channel or a Discord webhook
    reachable: bool = False  # whether the bot may write to them in private


@dataclass(eq=False)
class Member:
    rights: frozenset[str] = frozenset()
    present: bool = True
    banned: bool = False
    restricted_until: float = 0  # infinite if it has no end
    silenced: bool = True  # false under a restriction that still allows text
    roles: list[str] = field(default_factory=list)

    @property
    def restricted(self):
        return self.restricted_until > time.time()


@dataclass(eq=False)
class Channel:
    """A Telegram chat or topic, or a Discord channel or thread."""

    id: str
    group: "Group" = field(repr=False)
    staff: bool = False  # closed to ordinary members
    parent: "Channel | None" = None
    kind: str = "text"
    name: str = "general"
    closed: bool = False  # a Telegram forum's topic
    creator: User | None = None  # of a Discord thread
    readers: tuple[str, ...] = ()  # on Discord, further roles that can read a staff channel
    history: list["Message"] = field(default_factory=list, repr=False)


@dataclass(eq=False)
class Group:
    id: str
    title: str
    owner: User
    members: dict[User, Member] = field(default_factory=dict, repr=False)
    channels: list[Channel] = field(default_factory=list, repr=False)
    basic: bool = False  # on Telegram, not yet a supergroup
    linked: User | None = None  # on Telegram, the channel whose comments it holds
    join_to_comment: bool = False
    two_factor: bool = False  # on Discord, moderation requires it

    @property
    def channel(self):
        return self.channels[0]

    def has(self, user):
        return user in self.members and self.members[user].present

    def muted_until(self, user):
        member = self.members.get(user)
        return member.restricted_until if member and member.restricted else None

    def banned(self, user):
        return user in self.members and self.members[user].banned


@dataclass(eq=False)
class Message:
    id: str
    channel: Channel | None  # None in a private chat
    author: User
    text: str
    time: float  # as the platform dates it
    payload: dict = field(default_factory=dict, repr=False)
    sent_at: float = field(default_factory=_now, repr=False)
    deleted_at: float | None = None
    reactions: list["Message"] = field(default_factory=list, repr=False)

    @property
    def deleted(self):
        return self.deleted_at is not None

    def reactions_by(self, user_id):
        return [each for each in self.reactions if each.author.id == user_id and not each.deleted]

    def delete(self):
        self.deleted_at = self.deleted_at or time.time()


@dataclass(frozen=True)
class Button:
    label: str
    data: str = ""
    url: str = ""


@dataclass
class Content:
    """What a client shows for the bot's markup."""

    text: str = ""
    spoilers: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)  # those that a client detects, too
    pings: set[str] = field(default_factory=set)  # user ids, "everyone", or "role:ID"


@dataclass(eq=False)
class Post(Message):
    """Anything the bot shows: a message, an ephemeral reply, or the answer to a press."""

    only: User | None = None  # the one person who sees it
    spoilers: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    pings: set[str] = field(default_factory=set)
    buttons: list[Button] = field(default_factory=list)
    file: tuple[str, bytes] | None = None
    edits: int = 0
    under: Message | None = None  # on Telegram, what it replies to

    def show(self, content, buttons):
        vars(self).update(vars(content), buttons=buttons)

    @property
    def public(self):
        return self.only is None and not self.channel.staff

    def visible_to(self, user):
        if self.only:
            return user is self.only
        group = self.channel.group
        return group.has(user) and (not self.channel.staff or bool(group.members[user].rights))

    def button(self, words):
        """Find a button by part of its label, data or address."""
        found = [b for b in self.buttons if any(words in it for it in (b.label, b.data, b.url))]
        assert found, f"no {words!r} among {self.buttons}"
        return found[0]


@dataclass(eq=False)
class Ask:
    """A command, report or press that someone made."""

    user: User
    channel: Channel | None
    earlier: int  # how many posts the bot had made before it
    message: Message | None = None  # the typed command, or the post that was pressed
    time: float = field(default_factory=_now)
    acknowledged: bool = False  # of a press or a Discord interaction
    form: dict | None = None  # the modal that Discord opened for it
    types: str | None = ""  # what they send in that at once; None leaves it open


@dataclass
class ApiCall:
    """One request to the API."""

    action: str  # a name that both platforms share, such as "delete"; else the method
    method: str
    params: dict
    time: float = field(default_factory=_now)
    status: int | None = None  # None while in flight; 0 if the connection was dropped
    error: str = ""
