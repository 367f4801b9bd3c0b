"""Finds listed words and phrases through clitics and inflection, never inside another word."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from itertools import compress, count
from operator import itemgetter
from typing import Generic, TypeVar

from classifiers.normaliser import respell

Value = TypeVar("Value")

# Two letters and an affix usually spell some other word, so short stems take only the safest.
_SHORT_STEM = 2
_SAFE_PREFIXES = frozenset({"", "و", "يا", "ويا", "ال", "وال", "يال", "بال"})
_PREFIXES = _SAFE_PREFIXES | {"ب", "ل", "ف", "وب", "ول", "فال", "كال", "هال", "عال", "وهال"}
_NO_PREFIX = [("", 0)]
# By a word's first letters, the prefixes that it may have and where its stem would then start.
# A letter that ends the prefix and starts the stem is written once: يا + اهبل
_CUTS = {
    start: [
        (prefix, cut)
        for prefix in sorted(_PREFIXES, key=lambda prefix: (len(prefix), prefix))
        if start.startswith(prefix[:2])
        for cut in ((len(prefix), len(prefix) - 1) if prefix[1:] else (len(prefix),))
    ]
    for start in {prefix[:2] for prefix in _PREFIXES if prefix}
}
_SAFE_SUFFIXES = frozenset({"ك", "ي", "ه", "ها", "كم", "هم", "ج"})
_PRONOUNS = _SAFE_SUFFIXES | {"كي", "كن", "كو", "نا", "هن", "و", "وا"}
_FEMININE_ENDINGS = frozenset({"ات", *("ت" + pronoun for pronoun in _PRONOUNS)})
_SUFFIXES = _PRONOUNS | _FEMININE_ENDINGS | {"ين", "ون", "ا"}
_LATIN_SUFFIXES = frozenset({"s"})
_ENDINGS = {suffix[skip:] for suffix in _SUFFIXES for skip in (0, 1)} - {""} | _LATIN_SUFFIXES
_ENDINGS_BY_FINAL = {
    final: sorted((ending for ending in _ENDINGS if ending[-1] == final), key=len)
    for final in {ending[-1] for ending in _ENDINGS}
}
_OPENING = 3  # letters enough to rule most words out at once
_LONGEST_REMEMBERED = 24


@cache
def _innocent_words() -> frozenset[str]:
    """Ordinary words that would otherwise parse as a rude stem and an affix."""
    lines = files("classifiers").joinpath("data/innocent.txt").read_text("utf-8").splitlines()
    return frozenset(respell(" ".join(line for line in lines if line[:1] != "#")).split())


@cache
def _endings_after(letter: str) -> frozenset[str]:
    return frozenset(suffix.removeprefix(letter) for suffix in _SUFFIXES)


def _inflection(stem: str) -> tuple[str, frozenset[str]]:
    """Give the part of a stem that never changes, and the endings that may follow it."""
    if stem.isascii():
        return stem, _LATIN_SUFFIXES if len(stem) > _SHORT_STEM else frozenset()
    if len(stem) <= _SHORT_STEM:
        return stem, _SAFE_SUFFIXES
    if stem.endswith("ه"):
        return stem[:-1], _FEMININE_ENDINGS
    return stem, _endings_after(stem[-1])


@dataclass(slots=True)
class _Node(Generic[Value]):
    value: Value | None = None
    following: dict[str, "_Node[Value]"] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class _Reading(Generic[Value]):
    """What one word may be."""

    stems: tuple[str, ...]  # the most literal first
    value: Value | None  # of the entry that it matches alone
    continuations: frozenset[str]  # the second words of the phrases that it opens


class _Readings(dict[str, _Reading[Value] | None]):
    """Reads each word once. A plain dict hit is several times cheaper than any cache's."""

    def __init__(self, root: _Node[Value], stems: Iterable[str], capacity: int) -> None:
        self._root = root
        self._capacity = capacity
        self._innocent = _innocent_words()
        self._by_stems: dict[tuple[str, ...], _Reading[Value]] = {}
        self._stems = frozenset(stems)
        self._openings = {stem[:_OPENING] for stem in self._stems}
        self._inflections: dict[str, list[tuple[str, frozenset[str]]]] = {}
        for stem in sorted(self._stems):
            base, endings = _inflection(stem)
            self._inflections.setdefault(base, []).append((stem, endings))
            if len(base) < _OPENING:
                self._openings.update((base + ending)[:_OPENING] for ending in endings)

    def __missing__(self, word: str) -> _Reading[Value] | None:
        stems: tuple[str, ...] = ()
        for prefix, cut in _CUTS.get(word[:2]) or _CUTS.get(word[0], _NO_PREFIX):
            if word[cut : cut + _OPENING] in self._openings and word.startswith(prefix):
                if prefix and word in self._innocent:
                    break
                for stem in self._uninflect(word[cut:]):
                    if stem not in stems and (stem[_SHORT_STEM:] or prefix in _SAFE_PREFIXES):
                        stems += (stem,)
        reading = (self._by_stems.get(stems) or self._describe(stems)) if stems else None
        if len(self) >= self._capacity:
            self.clear()
        if len(word) <= _LONGEST_REMEMBERED:
            self[word] = reading
        return reading

    def _uninflect(self, word: str) -> tuple[str, ...]:
        stems: tuple[str, ...] = (word,) if word in self._stems else ()
        for ending in _ENDINGS_BY_FINAL.get(word[-1], ()):
            if word.endswith(ending):
                for stem, endings in self._inflections.get(word[: -len(ending)], ()):
                    if ending in endings and word not in self._innocent:
                        stems += (stem,)
        return stems

    def _describe(self, stems: tuple[str, ...]) -> _Reading[Value]:
        nodes = [self._root.following[stem] for stem in stems if stem in self._root.following]
        value = next((node.value for node in nodes if node.value is not None), None)
        continuations = frozenset(stem for node in nodes for stem in node.following)
        self._by_stems[stems] = reading = _Reading(stems, value, continuations)
        return reading


class Matcher(Generic[Value]):
    """Looks normalised words up in a list of entries, each of one word or more."""

    def __init__(self, entries: Iterable[tuple[str, Value]], remembered_words: int) -> None:
        self._root: _Node[Value] = _Node()
        stems = []
        for entry, value in entries:
            node = self._root
            for stem in respell(entry).split():
                stems.append(stem)
                node = node.following.setdefault(stem, _Node())
            if node.value is None:
                node.value = value
        self._read = _Readings(self._root, stems, remembered_words).__getitem__

    def scan(self, words: Sequence[str]) -> list[tuple[int, int, Value]]:
        """List each match's start, stop and value, taking the longest at each place."""
        readings = [*map(self._read, words), None]
        matches: list[tuple[int, int, Value]] = []
        stop = 0
        for start, reading in zip(compress(count(), readings), filter(None, readings), strict=True):
            if start < stop:
                continue
            after = readings[start + 1]
            if after and not reading.continuations.isdisjoint(after.stems):
                if found := list(_walk(self._root, readings, start)):
                    stop, value = max(found, key=itemgetter(0))
                    matches.append((start, stop, value))
            elif reading.value is not None:
                matches.append((start, start + 1, reading.value))
        return matches

    def scan_overlapping(self, words: Sequence[str]) -> list[tuple[int, int, Value]]:
        """List every match, those inside a longer one too."""
        readings = [*map(self._read, words), None]
        return [
            (start, stop, value)
            for start in compress(count(), readings)
            for stop, value in _walk(self._root, readings, start)
        ]


def _walk(
    node: _Node[Value], readings: Sequence[_Reading[Value] | None], position: int
) -> Iterator[tuple[int, Value]]:
    reading = readings[position]
    for stem in reading.stems if reading else ():
        if reached := node.following.get(stem):
            if reached.value is not None:
                yield position + 1, reached.value
            yield from _walk(reached, readings, position + 1)
