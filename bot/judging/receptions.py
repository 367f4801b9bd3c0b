"""Listening for how a remark was taken, only among members who have just been its target."""

from cachetools import FIFOCache

from bot.judging.conversation import Line
from bot.judging.emoji import laughs
from bot.judging.reading import ContextReader
from classifiers.taxonomy import Signal
from policies import holds
from policies.context import Reception
from policies.message import Message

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
    signals, assessment = reader.signals(line), line.assessment
    # Friends tease back with "shut up, you", which reads a little like an objection.
    objects = Signal.OBJECTION in (assessment.sure_signals if assessment.abusive else signals)
    laughing = laughs(line.words)
    amused = Signal.AMUSEMENT in signals or (
        not objects and (laughing or Signal.PLAYFUL in signals)
    )
    if Signal.DISTRESS in signals or (objects and not (amused or laughing)):
        objects = True
    elif amused:
        objects = False
    else:
        return None
    target = line.message.target
    return Reception(objects, target.id if target and target.id != line.author.id else None)
