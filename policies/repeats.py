"""Counting a member's repeats of one text, without keeping the text."""

from policies.message import Message
from policies.schema import Window


class RepeatCounter:
    """Remembers the latest `size` to `2 * size` distinct texts, by hash."""

    def __init__(self, size: int = 50_000) -> None:
        self._size = size
        # Two generations cost far less per message than an LRU cache, and this sees every one.
        self._young: dict[int, tuple[tuple[float, str], ...]] = {}
        self._old: dict[int, tuple[tuple[float, str], ...]] = {}

    def count(self, message: Message, window: Window) -> int:
        """Count a message in. Congratulating six people in turn is six different texts."""
        if not message.original or not message.author.id:
            return 0
        target = message.target and message.target.id
        key = hash((message.chat, message.author.id, target, message.text.strip()))
        sent: tuple[tuple[float, str], ...] = ((message.time, message.id),)
        if earlier := self._young.get(key) or self._old.get(key):
            sent += tuple(
                (time, id_)
                for time, id_ in earlier[: window.count]
                if abs(message.time - time) <= window.within and id_ != message.id
            )
        elif len(self._young) >= self._size:
            self._old, self._young = self._young, {}
        self._young[key] = sent
        return len(sent)
