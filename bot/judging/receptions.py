"""Watching an insulted member's next messages, to see whether they laugh or object."""

from dataclasses import dataclass

from bot.judging.conversation import Line
from bot.judging.emoji import laughs
from bot.judging.reading import ContextReader
from classifiers.assessment import Assessment
from classifiers.taxonomy import Category, Signal
from policies import holds
from policies.context import Reception
from policies.message import Message

_MOST_AWAITED = 20_000
_MOST_AUTHORS = 20


@dataclass(slots=True)
class _Wait:
    since: float
    messages: int  # how many more of the member's will be read
    authors: frozenset[str]  # of the insults; a reply to one of them is always read


class AwaitedMembers:
    """The members who have just been insulted. Only their messages are read for a response."""

    def __init__(self, messages: int) -> None:
        """Wait for at most this many `messages` from a member after each insult."""
        self._messages = messages
        self._waits: dict[tuple[str, str | None], _Wait] = {}

    def add(self, chat: str, member: str | None, author: str, time: float) -> None:
        """Start waiting for a member's response. If the target is unknown, wait for anyone's."""
        earlier = self._waits.pop((chat, member), _Wait(time, 0, frozenset()))
        authors = earlier.authors if len(earlier.authors) < _MOST_AUTHORS else frozenset()
        self._waits[chat, member] = _Wait(
            max(time, earlier.since), self._messages, authors | {author}
        )
        if len(self._waits) > _MOST_AWAITED:
            del self._waits[next(iter(self._waits))]

    def take(self, message: Message) -> bool:
        """Say whether a message is awaited, and if so count it."""
        wait = self._wait_for(message)
        if wait and not message.form.is_emoji:
            wait.messages -= 1
        return wait is not None

    def _wait_for(self, message: Message) -> _Wait | None:
        if wait := self._waits.get((message.chat, message.author.id)):
            age, addressee = message.time - wait.since, message.target
            if addressee and addressee.id in wait.authors and age <= holds.REPLY_SECONDS:
                return wait
            if wait.messages > 0 and age <= holds.RECEPTION_SECONDS:
                return wait
        wait = self._waits.get((message.chat, None))
        is_fresh = (
            wait
            and wait.messages > 0
            and message.time - wait.since <= holds.UNAIMED_RECEPTION_SECONDS
        )
        return wait if is_fresh else None


def reception_in(line: Line, reader: ContextReader) -> Reception | None:
    """Read a line as its author's response to an insult. None if it shows nothing either way."""
    signals = reader.signals(line) if not line.message.form.is_emoji else frozenset()
    complains = _complains(line.assessment, signals)
    joking = laughs(line.words) or Signal.PLAYFUL in signals
    if Signal.DISTRESS in signals or (complains and not joking):
        objects = True
    elif (joking or Signal.AMUSEMENT in signals) and not complains:
        objects = False
    else:
        return None
    target = line.message.target
    return Reception(objects, target.id if target and target.id != line.author.id else None)


def _complains(assessment: Assessment, signals: frozenset[Signal]) -> bool:
    """Say whether a response is a complaint.

    Friends tease back with "shut up, you", which sounds like an objection. So an abusive response
    counts only if it is a curse or a sure objection.
    """
    if assessment.abusive:
        curses = (
            Category.CURSE in assessment.categories[:1]
            and assessment.aim is not Signal.AT_THIRD_PARTY
        )
        return curses or Signal.OBJECTION in assessment.sure_signals
    return Signal.OBJECTION in signals and Signal.AMUSEMENT not in signals
