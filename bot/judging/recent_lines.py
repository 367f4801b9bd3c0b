"""Who has just said what, so that a quote can be checked even if it is not part of a reply."""

from bot.judging.conversation import REMEMBERED_SECONDS
from classifiers.recent import RecentDict
from policies.message import Message

_LINES_A_MESSAGE = 20  # so that a few long messages cannot push out all the rest


class RecentLines:
    """The authors of the latest `size` lines. It keeps hashes of the lines, not their text."""

    def __init__(self, size: int = 20_000) -> None:
        self._said: RecentDict[int, tuple[str, float]] = RecentDict(size)

    def remember(self, message: Message, words: str) -> None:
        if message.author.id:
            for line in words.split("\n")[:_LINES_A_MESSAGE]:
                self._said.keep(_key(message, line), (message.author.id, message.time))

    def author_of(self, line: str, quoting: Message) -> str | None:
        """Return who last said a line in the chat of the message that quotes it."""
        author, time = self._said.get(_key(quoting, line), (None, 0.0))
        return author if abs(quoting.time - time) <= REMEMBERED_SECONDS else None


def _key(message: Message, line: str) -> int:
    return hash((message.chat, *line.removeprefix("> ").split()))
