"""A bounded dict for the paths that every message takes, where cachetools' caches are too slow."""

from collections import OrderedDict
from collections.abc import Iterable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class RecentDict(OrderedDict[Key, Value]):
    """Holds the latest `capacity` keys given to `keep` or `keep_all`. Reading is a dict's own.

    CPython's table doubles past about 43,000 keys, so 40,000 take far less memory than 50,000.
    """

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity

    def keep(self, key: Key, value: Value) -> None:
        """Store a value as the newest, and drop the oldest if there is no room."""
        self[key] = value
        self.move_to_end(key)
        if len(self) > self.capacity:
            self.popitem(last=False)

    def keep_all(self, items: Iterable[tuple[Key, Value]]) -> None:
        """Store many values at once. A key that is already there keeps its age."""
        self.update(items)
        for _ in range(len(self) - self.capacity):
            self.popitem(last=False)
