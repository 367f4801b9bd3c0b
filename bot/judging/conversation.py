"""The chats' latest messages, in memory only, for half an hour at most."""

from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from bot.judging.words import wording
from classifiers.assessment import Assessment
from classifiers.taxonomy import Signal
from policies.context import AimedAt, Circumstance
from policies.durations import MINUTE
from policies.message import Form, Message, Parent, Person

REMEMBERED_SECONDS = 30 * MINUTE
TURN_SECONDS = 10 * MINUTE  # how long after a member speaks a remark can still be an answer
TOPIC_SECONDS = 3 * MINUTE  # how long a group goes on about the same person
NEARBY_LINES = 6  # how far back a remark is read with the talk before it
MOST_LINES = 20_000
MOST_CHARACTERS = 2_000_000
_LOOK_BACK = 60  # lines

_UNSCORED = Assessment(0.0)


@dataclass(slots=True, eq=False)
class Line:
    """A message in its place in a conversation, and what the judge made of it."""

    message: Message
    words: str  # the author's own words, without names and quotes
    assessment: Assessment = _UNSCORED
    previous: "Line | None" = None
    following: "Line | None" = None
    allowed: bool = False  # the group's policy allows the whole message
    # `SignalReader` fills these two in when they are needed.
    signals: frozenset[Signal] | None = None
    parents_signals: frozenset[Signal] | None = None
    aimed_at: AimedAt | None = None  # None unless it was clearly abuse
    target: Person | None = None
    circumstances: tuple[Circumstance, ...] = ()
    doubted: bool = False  # it was let through, but an objection would reopen it
    _plain_words: tuple[str, ...] | None = None

    @property
    def author(self) -> Person:
        return self.message.author

    @property
    def is_turn(self) -> bool:
        """Whether it takes a turn in the conversation. A reaction does not."""
        return self.message.form is not Form.REACTION

    @property
    def stated_target(self) -> Person | None:
        """The other member whom it mentions or replies to."""
        target = self.message.target
        return None if target is None or self.is_by(target) else target

    @property
    def last_speaker(self) -> Person | None:
        """The other member who spoke last, if that was recent."""
        for each in self.going_back(TURN_SECONDS):
            if not each.is_by(self.author):
                return each.author
        return None

    @property
    def addressee(self) -> Person | None:
        return self.stated_target or self.last_speaker

    @property
    def parent(self) -> "Line | None":
        """The line that it replies to, if that is one of the last few."""
        if (parent := self.message.parent) is None:
            return None
        for each in self.going_back(TURN_SECONDS, NEARBY_LINES):
            if each.message.id == parent.id:
                return each
        return None

    @property
    def plain_words(self) -> tuple[str, ...]:
        if self._plain_words is None:
            self._plain_words = wording.plain_words(self.words)
        return self._plain_words

    @property
    def is_bare(self) -> bool:
        """Whether it is only a word or two, and calls or mentions nobody."""
        return wording.is_bare(self.plain_words) and not self.message.mentions

    def is_by(self, member: Person | None) -> bool:
        return member is not None and member.id == self.message.author.id

    def addresses(self, member: Person | None) -> bool:
        return _same(self.stated_target, member)

    def may_mean(self, member: Person | None) -> bool:
        """Say whether it was, or may have been, aimed at a member."""
        return _same(self.target, member)

    def attacks(self, member: Person | None) -> bool:
        return self.aimed_at is AimedAt.MEMBER and self.may_mean(member)

    def going_back(
        self, seconds: float = REMEMBERED_SECONDS, most: int = _LOOK_BACK
    ) -> Iterator["Line"]:
        """Yield the lines that came shortly before it, the latest first."""
        line, since = self.previous, self.message.time - seconds
        while most and line is not None and line.message.time >= since:
            yield line
            line, most = line.previous, most - 1

    def before(self, seconds: float = REMEMBERED_SECONDS, most: int = _LOOK_BACK) -> list["Line"]:
        return list(self.going_back(seconds, most))

    def last_by(
        self, member: Person | None, seconds: float = REMEMBERED_SECONDS, most: int = _LOOK_BACK
    ) -> "Line | None":
        if member is None:
            return None
        return next((each for each in self.going_back(seconds, most) if each.is_by(member)), None)


class Conversations:
    """One chain of lines for each channel or topic. When it is full, the oldest line goes first."""

    def __init__(self) -> None:
        self._lines: OrderedDict[tuple[str, str, str], Line] = OrderedDict()
        self._latest: dict[tuple[str, str, str], Line] = {}
        self._characters = 0

    def __len__(self) -> int:
        return len(self._lines)

    def add(self, message: Message, words: str) -> Line:
        """Add a line. An edit, or a message delivered again, keeps the place that it had."""
        line, key = Line(message, words), (message.chat, message.channel, message.id)
        if not message.author.id:
            return line
        if known := self._lines.get(key):
            line.previous = known.previous
            return line
        if not message.original:
            return line  # its place is no longer known, and it is not the latest thing said
        place = _place(message)
        line.previous = self._latest.get(place)
        if not line.is_turn:
            return line
        if line.previous:
            line.previous.following = line
        self._lines[key] = self._latest[place] = line
        self._characters += _size(message)
        return line

    def find(self, beside: Message, message_id: str) -> Line | None:
        """Return a recent line of the channel that a message is in."""
        line = self._lines.get((beside.chat, beside.channel, message_id))
        return line if line and beside.time - line.message.time <= REMEMBERED_SECONDS else None

    def with_parent(self, message: Message) -> Message:
        """Fill in the parent's author and text from memory, if the platform left them out."""
        line = self.find(message, message.parent.id) if message.parent else None
        if line is None:
            return message
        known = line.message
        parent = Parent(known.id, known.author, known.text, known.quotes)
        return replace(message, parent=parent, topic=known.topic)

    def forget_old(self, now: float) -> None:
        while self._lines:
            line = next(iter(self._lines.values()))
            is_full = len(self._lines) > MOST_LINES or self._characters > MOST_CHARACTERS
            if not is_full and now - line.message.time <= REMEMBERED_SECONDS:
                return
            self._lines.popitem(last=False)
            self._characters -= _size(line.message)
            if line.following:
                line.following.previous = None
                line.following = None
            else:
                del self._latest[_place(line.message)]


def _same(one: Person | None, other: Person | None) -> bool:
    return one is not None and other is not None and one.id == other.id


def _place(message: Message) -> tuple[str, str, str]:
    return message.chat, message.channel, message.topic


def _size(message: Message) -> int:
    return len(message.text) + len((message.parent and message.parent.text) or "")
