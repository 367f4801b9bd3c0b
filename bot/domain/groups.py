"""A group that the bot serves, and what its admins have chosen."""

from dataclasses import dataclass, field
from functools import cached_property

from bot.config import Language
from bot.domain.compact_policy import CompactField, compacted
from bot.domain.places import Place
from bot.text.catalogues import Catalogue, load_catalogue
from bot.text.posts import name_of
from policies.documents import Document
from policies.message import Message, Person
from policies.schema import Policy


@dataclass(frozen=True)
class Settings:
    """What a group's admins can change, and what `/policy undo` can restore."""

    document: Document  # the policy, as its TOML has it
    language: Language
    watching: bool = False
    paused_until: float = 0.0
    bare_words: bool = False
    automod: bool = False  # the platform blocks the blocked words too, before anyone sees them
    helpline: str = ""  # given to a member in distress
    # From "member:7", "role:8", "channel:9" or "topic:1" to a name for it.
    exemptions: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        compacted(self)

    @cached_property
    def policy(self) -> Policy:
        return compacted(self).build()


# Set afterwards, so that the dataclass and its stored form still see a plain document.
Settings.document = CompactField()  # type: ignore[assignment]


@dataclass(frozen=True, slots=True)
class Group:
    """A Telegram group or a Discord server. Its `id` is Rifq's own, and outlasts a migration."""

    id: int
    platform: str
    chat: str
    title: str
    settings: Settings
    home: str = ""  # the channel for posts that are not about a particular message
    former_chat: str | None = None
    absorbed: int | None = None  # a group made for its new chat before the move was known
    review: Place | None = None
    review_linked_by: str = ""  # empty if it was linked by version 0.1.0
    advised: frozenset[str] = frozenset()  # the problems that its admins have been told of
    left_at: float | None = None
    friends: frozenset[tuple[str, str]] = frozenset()  # sorted pairs, marked by moderators
    protected: dict[str, float] = field(default_factory=dict)  # members, and until when

    @property
    def policy(self) -> Policy:
        return self.settings.policy

    @property
    def catalogue(self) -> Catalogue:
        return load_catalogue(self.settings.language)

    @property
    def name(self) -> str:
        """Its title, made short and safe for a post."""
        return name_of(Person(self.chat, self.title))

    def is_among(self, allowed: frozenset[str]) -> bool:
        """Say whether the operator's list admits it. An empty list admits any group."""
        return not allowed or self.chat in allowed or self.former_chat in allowed

    def enforces_at(self, time: float) -> bool:
        return not self.settings.watching and time >= self.settings.paused_until

    def protected_at(self, time: float) -> dict[str, float]:
        return {member: until for member, until in self.protected.items() if until > time}

    def exempts(self, message: Message) -> bool:
        exemptions = self.settings.exemptions
        return bool(exemptions) and not exemptions.keys().isdisjoint(
            (f"member:{message.author.id}", f"topic:{message.topic}", *message.scopes)
        )

    def ignores(self, message: Message) -> bool:
        """Say whether a message is in an exempt channel or topic, where nothing is read."""
        channels = (scope for scope in message.scopes if scope.startswith("channel:"))
        return not self.settings.exemptions.keys().isdisjoint((f"topic:{message.topic}", *channels))

    def place(self, channel: str = "", topic: str = "") -> Place:
        """Return where to post about a message. If its chat has since migrated, use the new one."""
        if not channel or channel == self.former_chat:
            return Place(self.home)
        return Place(channel, topic)
