"""Finds the lexicon's words and phrases through clitics and inflection, never inside a word.

It is built for speed on one trusted list. A group's own lists go through `words.py`.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress, count
from operator import itemgetter
from typing import Generic, TypeVar

from classifiers.affixes import COMMON_PREFIXES, Stemmer
from classifiers.normaliser import respell_all
from classifiers.word_cache import WordCache

Value = TypeVar("Value")


@dataclass(slots=True)
class _Node(Generic[Value]):
    """A place in the tree of entries, which branches on each word's stem."""

    value: Value | None = None  # of the entry that ends here
    following: dict[str, "_Node[Value]"] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class _Reading(Generic[Value]):
    """What one word of a text may be."""

    stems: tuple[str, ...]  # the most literal first
    value: Value | None  # of the entry that it matches alone
    continuations: frozenset[str]  # the second words of the phrases that it opens


class Matcher(Generic[Value]):
    """Looks normalised words up in a list of entries, each of one word or more."""

    def __init__(self, entries: Sequence[tuple[str, Value]], remembered_words: int) -> None:
        self._root: _Node[Value] = _Node()
        vocabulary: set[str] = set()
        spellings = respell_all(text for text, _ in entries)
        for spelling, (_, value) in zip(spellings, entries, strict=True):
            stems = spelling.split()
            vocabulary.update(stems)
            self._add(stems, value)
        self._stemmer = Stemmer(COMMON_PREFIXES, vocabulary)
        self._by_stems: dict[tuple[str, ...], _Reading[Value]] = {}
        self._reading_of = WordCache(self._read, remembered_words).__getitem__

    def scan(self, words: Sequence[str]) -> list[tuple[int, int, Value]]:
        """List each match's start, stop and value, taking the longest at each place."""
        readings = [*map(self._reading_of, words), None]
        listed_words = zip(compress(count(), readings), filter(None, readings), strict=True)
        matches: list[tuple[int, int, Value]] = []
        stop = 0
        for start, reading in listed_words:
            if start < stop:
                continue  # inside the phrase just matched
            following = readings[start + 1]
            opens_phrase = following and not reading.continuations.isdisjoint(following.stems)
            if opens_phrase:
                if found := list(_entries_from(self._root, readings, start)):
                    stop, value = max(found, key=itemgetter(0))
                    matches.append((start, stop, value))
            elif reading.value is not None:
                matches.append((start, start + 1, reading.value))
        return matches

    def _add(self, stems: Iterable[str], value: Value) -> None:
        node = self._root
        for stem in stems:
            node = node.following.setdefault(stem, _Node())
        if node.value is None:  # of two entries with one spelling, the first wins
            node.value = value

    def _read(self, word: str) -> _Reading[Value] | None:
        stems = self._stemmer.stems(word)
        if not stems:
            return None
        if stems not in self._by_stems:
            nodes = [self._root.following[stem] for stem in stems if stem in self._root.following]
            value = next((node.value for node in nodes if node.value is not None), None)
            continuations = frozenset(stem for node in nodes for stem in node.following)
            self._by_stems[stems] = _Reading(stems, value, continuations)
        return self._by_stems[stems]


def _entries_from(
    node: _Node[Value], readings: Sequence[_Reading[Value] | None], position: int
) -> Iterator[tuple[int, Value]]:
    """Yield the stop and value of each entry under `node` that the words from `position` spell."""
    reading = readings[position]
    for stem in reading.stems if reading else ():
        if reached := node.following.get(stem):
            if reached.value is not None:
                yield position + 1, reached.value
            yield from _entries_from(reached, readings, position + 1)
