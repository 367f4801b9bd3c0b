"""A group's policy in little memory. Every group's is held, and word lists are most of its size."""

from functools import lru_cache

import orjson

from classifiers.words import WordList
from policies.documents import Document
from policies.loading import build_policy
from policies.schema import Policy

_WORD_LISTS = ("blocked_words", "allowed_words")


class CompactPolicy:
    """A policy's document, with its word lists compressed. The built policy shares them."""

    __slots__ = ("_lists", "_rest")

    def __init__(self, document: Document) -> None:
        self._lists = {
            key: WordList(document[key]) for key in _WORD_LISTS if _is_words(document.get(key))
        }
        self._rest: Document = document | {key: [] for key in self._lists}

    def unpack(self) -> Document:
        return self._rest | {key: list(words) for key, words in self._lists.items()}

    def build(self) -> Policy:
        shared = _shared_policy(orjson.dumps(self._rest))
        return shared.model_copy(update=self._lists) if self._lists else shared


class CompactField:
    """A dataclass field named `document`, which reads as one but is held as a `CompactPolicy`."""

    def __get__(self, instance: object, owner: type) -> Document:
        if instance is None:
            raise AttributeError  # or pydantic would take this for the field's default
        return compacted(instance).unpack()

    def __set__(self, instance: object, document: Document) -> None:
        vars(instance)["document"] = document


def compacted(instance: object) -> CompactPolicy:
    """Return what an instance's `CompactField` holds, compacting it the first time."""
    held = vars(instance)["document"]
    if not isinstance(held, CompactPolicy):
        held = vars(instance)["document"] = CompactPolicy(held)
    return held


@lru_cache(maxsize=256)
def _shared_policy(document: bytes) -> Policy:
    """Most groups keep a preset's rules as they are, and can share one copy."""
    return build_policy(orjson.loads(document))


def _is_words(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(entry, str) for entry in value)
