"""The members whose next messages may show how they took something."""

from dataclasses import dataclass

from classifiers.recent import RecentDict
from policies.message import Message
from policies.receptions import RECEPTION_SECONDS, REPLY_SECONDS, UNAIMED_RECEPTION_SECONDS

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

    def __init__(self, members: int, messages: int) -> None:
        """Wait for the latest `members`, and for so many `messages` from each after an insult."""
        self._messages = messages
        self._waits: RecentDict[int, _Wait] = RecentDict(members)  # by hash, to save memory

    def add(self, chat: str, member: str | None, author: str, time: float) -> None:
        """Start waiting for a member's response. If the target is unknown, wait for anyone's."""
        key = hash((chat, member))
        earlier = self._waits.get(key, _Wait(time, 0, ()))
        authors = earlier.authors if len(earlier.authors) < _MOST_AUTHORS else ()
        if author not in authors:
            authors += (author,)
        self._waits.keep(key, _Wait(max(time, earlier.since), self._messages, authors))

    def take(self, message: Message) -> bool:
        """Say whether a message is awaited, and if so count it."""
        wait = self._wait_for(message)
        if wait and not message.form.is_emoji:
            wait.messages -= 1
        return wait is not None

    def _wait_for(self, message: Message) -> _Wait | None:
        own = self._waits.get(hash((message.chat, message.author.id)))
        if own and (own.is_open(message, RECEPTION_SECONDS) or own.is_answered_by(message)):
            return own
        anyones = self._waits.get(hash((message.chat, None)))
        return anyones if anyones and anyones.is_open(message, UNAIMED_RECEPTION_SECONDS) else None
