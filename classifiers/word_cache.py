"""A bounded cache of what has been worked out about each word."""

from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")
_LONGEST_REMEMBERED = 24


class WordCache(dict[str, Value]):
    """A cache that empties when full. A hit in a plain dict is much cheaper than in an LRU."""

    def __init__(self, compute: Callable[[str], Value], capacity: int) -> None:
        self._compute, self._capacity = compute, capacity

    def __missing__(self, word: str) -> Value:
        value = self._compute(word)
        if len(self) >= self._capacity:
            self.clear()
        if len(word) <= _LONGEST_REMEMBERED:
            self[word] = value
        return value
