"""Counting a member's repeats of one text, without keeping the text."""

from classifiers.recent import RecentDict
from policies.message import Message
from policies.schema import Window

Sendings = tuple[tuple[float, str], ...]  # times and message ids, the latest first


class RepeatCounter:
    """Remembers the latest `size` distinct texts, by hash."""

    def __init__(self, size: int = 40_000) -> None:
        self._sent: RecentDict[int, Sendings] = RecentDict(size)

    def count(self, message: Message, window: Window) -> int:
        """Record a message, and return how often its author has just sent that text.

        The same text sent to different targets, as in congratulating six people, is not a repeat.
        """
        is_text = message.text and not message.form.is_emoji
        if not (is_text and message.original and message.author.id) or message.exempt:
            return 0
        target = message.target
        key = hash((message.chat, message.author.id, target and target.id, message.text.strip()))
        sent: Sendings = ((message.time, message.id),)
        if earlier := self._sent.get(key):
            sent += tuple(
                (time, id_)
                for time, id_ in earlier[: window.count]
                if abs(message.time - time) <= window.within and id_ != message.id
            )
        self._sent.keep(key, sent)
        return len(sent)
