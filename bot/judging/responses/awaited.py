"""The members whose next messages may show how they took something."""

from collections import OrderedDict
from dataclasses import dataclass

from policies.message import Message
from policies.receptions import RECEPTION_SECONDS, REPLY_SECONDS, UNAIMED_RECEPTION_SECONDS

_MOST_AWAITED = 20_000
_MOST_AUTHORS = 20


@dataclass(slots=True)
class _Wait:
    since: float
    messages: int  # how many more of the member's will be read
    authors: tuple[str, ...]  # of the insults; a reply to one of them is always read

    def is_open(self, message: Message, seconds: float) -> bool:
        return self.messages > 0 and message.time - self.since <= seconds

    def is_answered_by(self, message: Message) -> bool:
        addressee = message.target
        is_in_time = message.time - self.since <= REPLY_SECONDS
        return is_in_time and addressee is not None and addressee.id in self.authors


class AwaitedMembers:
    """The members who have just been insulted. Only their messages are read for a response."""

    def __init__(self, messages: int) -> None:
        """Wait for at most this many `messages` from a member after each insult."""
        self._messages = messages
        self._waits: OrderedDict[tuple[str, str | None], _Wait] = OrderedDict()

    def add(self, chat: str, member: str | None, author: str, time: float) -> None:
        """Start waiting for a member's response. If the target is unknown, wait for anyone's."""
        earlier = self._waits.pop((chat, member), _Wait(time, 0, ()))
        authors = earlier.authors if len(earlier.authors) < _MOST_AUTHORS else ()
        if author not in authors:
            authors += (author,)
        self._waits[chat, member] = _Wait(max(time, earlier.since), self._messages, authors)
        if len(self._waits) > _MOST_AWAITED:
            self._waits.popitem(last=False)

    def take(self, message: Message) -> bool:
        """Say whether a message is awaited, and if so count it."""
        wait = self._wait_for(message)
        if wait and not message.form.is_emoji:
            wait.messages -= 1
        return wait is not None

    def _wait_for(self, message: Message) -> _Wait | None:
        own = self._waits.get((message.chat, message.author.id))
        if own and (own.is_open(message, RECEPTION_SECONDS) or own.is_answered_by(message)):
            return own
        anyones = self._waits.get((message.chat, None))
        return anyones if anyones and anyones.is_open(message, UNAIMED_RECEPTION_SECONDS) else None
