"""Finds listed words and phrases through clitics and inflection, never inside another word."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files
from itertools import compress, count
from typing import Generic, TypeVar

from classifiers.normaliser import respell

Value = TypeVar("Value")

# Two letters and an affix usually spell some other word, so short stems take only the safest.
_SHORT_STEM = 2
_SAFE_PREFIXES = frozenset({"و", "يا", "ويا", "ال", "وال", "يال", "بال"})
_PREFIXES = _SAFE_PREFIXES | {"ب", "ل", "ف", "وب", "ول", "فال", "كال", "هال", "عال", "وهال"}
_PREFIXES_BY_INITIAL = {
    initial: sorted((prefix for prefix in _PREFIXES if prefix[0] == initial), key=len)
    for initial in {prefix[0] for prefix in _PREFIXES}
}
_SAFE_SUFFIXES = ("ك", "ي", "ه", "ها", "كم", "هم")
_PRONOUNS = (*_SAFE_SUFFIXES, "كي", "كن", "كو", "نا", "هن", "و")
_SUFFIXES = (*_PRONOUNS, "ات", "ين", "ون", "ا", *("ت" + pronoun for pronoun in _SAFE_SUFFIXES))
_LATIN_SUFFIXES = ("s",)
_REMEMBERED_WORDS = 50_000


@cache
def _innocent_words() -> frozenset[str]:
    """Ordinary words that would otherwise parse as a rude stem and an affix."""
    lines = files("classifiers").joinpath("data/innocent.txt").read_text("utf-8").splitlines()
    return frozenset(respell(" ".join(line for line in lines if line[:1] != "#")).split())


def _inflections(stem: str) -> Iterator[str]:
    if stem.isascii():
        yield from (stem + suffix for suffix in _LATIN_SUFFIXES if len(stem) > _SHORT_STEM)
    elif len(stem) <= _SHORT_STEM:
        yield from (stem + suffix for suffix in _SAFE_SUFFIXES)
    elif stem.endswith("ه"):
        yield stem[:-1] + "ات"
        yield from (stem[:-1] + "ت" + pronoun for pronoun in _PRONOUNS)
    else:
        yield from (stem + suffix.removeprefix(stem[-1]) for suffix in _SUFFIXES)


@dataclass(slots=True)
class _Node(Generic[Value]):
    value: Value | None = None
    following: dict[str, "_Node[Value]"] = field(default_factory=dict)


class Matcher(Generic[Value]):
    """Looks normalised words up in a list of entries, each of one word or more."""

    def __init__(self, entries: Iterable[tuple[str, Value]]) -> None:
        self._root: _Node[Value] = _Node()
        self._forms: dict[str, tuple[str, ...]] = {}
        for entry, value in entries:
            node = self._root
            for stem in respell(entry).split():
                self._forms[stem] = (stem,)
                node = node.following.setdefault(stem, _Node())
            if node.value is None:
                node.value = value
        innocent = _innocent_words()
        for stem in sorted(self._forms, key=len, reverse=True):
            for form in _inflections(stem):
                if form not in innocent:
                    self._forms[form] = (*self._forms.get(form, ()), stem)
        self._stems = lru_cache(_REMEMBERED_WORDS)(self._read)

    def scan(
        self, words: Sequence[str], *, overlapping: bool = False
    ) -> list[tuple[int, int, Value]]:
        """List each match's start, stop and value; the longest wins unless `overlapping`."""
        readings = list(map(self._stems, words))
        matches: list[tuple[int, int, Value]] = []
        free = 0
        for start in compress(count(), readings):
            if start >= free and (found := _walk(self._root, readings, start)):
                if not overlapping:
                    found = [max(found, key=_stop)] if len(found) > 1 else found
                    free = found[0][0]
                matches += [(start, stop, value) for stop, value in found]
        return matches

    def _read(self, word: str) -> tuple[str, ...]:
        """Give the listed stems that a word may be a form of, the most literal first."""
        stems = self._forms.get(word, ())
        for prefix in _PREFIXES_BY_INITIAL.get(word[0], ()):
            if not word.startswith(prefix) or word in _innocent_words():
                continue
            # A letter that ends the prefix and starts the stem is written once: يا + اهبل
            for rest in (word[len(prefix) :], word[len(prefix) - 1 :]):
                for stem in self._forms.get(rest, ()):
                    if stem not in stems and (len(stem) > _SHORT_STEM or prefix in _SAFE_PREFIXES):
                        stems += (stem,)
        return stems


def _walk(
    node: _Node[Value], readings: Sequence[tuple[str, ...]], position: int
) -> list[tuple[int, Value]]:
    found = []
    for stem in readings[position]:
        if reached := node.following.get(stem):
            if reached.value is not None:
                found.append((position + 1, reached.value))
            if reached.following and position + 1 < len(readings):
                found += _walk(reached, readings, position + 1)
    return found


def _stop(match: tuple[int, object]) -> int:
    return match[0]
