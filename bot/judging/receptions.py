"""Listening for how a remark was taken, only among members who have just been its target."""

from cachetools import FIFOCache

from bot.judging.conversation import Line
from bot.judging.emoji import laughs
from bot.judging.reading import ContextReader
from classifiers.assessment import Assessment
from classifiers.taxonomy import Category, Signal
from policies import holds
from policies.context import Reception
from policies.message import Form, Message

_MOST_AWAITED = 20_000


class AwaitedMembers:
    """When each member was last insulted, so that nobody else's messages cost a second look."""

    def __init__(self) -> None:
        self._since: FIFOCache[tuple[str, str | None], float] = FIFOCache(_MOST_AWAITED)

    def add(self, chat: str, member: str | None, time: float) -> None:
        """With no member, anyone in the chat may turn out to be the target."""
        self._since[chat, member] = max(time, self._since.get((chat, member), 0))

    def includes(self, message: Message) -> bool:
        chat, now = message.chat, message.time
        if (own := (chat, message.author.id)) in self._since:
            reach = holds.REPLY_SECONDS if message.target else holds.RECEPTION_SECONDS
            if now - self._since[own] <= reach:
                return True
        anyone = (chat, None)
        return (
            anyone in self._since and now - self._since[anyone] <= holds.UNAIMED_RECEPTION_SECONDS
        )


def reception_in(line: Line, reader: ContextReader) -> Reception | None:
    """Read a line as its author's response to an insult. None if it shows nothing either way."""
    signals = reader.signals(line) if line.message.form is Form.TEXT else frozenset()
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
    """Friends tease back with "shut up, you", which sounds like an objection. They do not curse."""
    if assessment.abusive:
        curses = assessment.categories[:1] == (Category.CURSE,)
        return curses or Signal.OBJECTION in assessment.sure_signals
    return Signal.OBJECTION in signals and Signal.AMUSEMENT not in signals
