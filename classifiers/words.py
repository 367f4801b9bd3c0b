"""A group's own list of blocked or allowed words. Anyone can write one, so its cost is bounded."""

import re
import threading
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from enum import StrEnum

import orjson
from cachetools import LRUCache, cached

from classifiers.normaliser import normalise, respell
from classifiers.phrase_index import WILDCARD, PhraseIndex

LONGEST_ENTRY = 100
_LONGEST_EXPANDED = 2 * LONGEST_ENTRY  # with ligatures spelled out, and accents apart
MOST_FOUND = 20  # entries named for one text
COMPILED_BYTES = 96 * 2**20  # for all groups together: about 3,000 lists of 2,000 words
_INDEX_OVERHEAD = 1_000
_SHORTEST_PREFIX = 2
# Each of these is read as several words, so a text made of them would be 18 times its length.
_LIGATURES, _MOST_LIGATURES = "ﷺﷻ", 20
_ONE_LATIN_LETTER = re.compile("[a-z]")


class EntryProblem(StrEnum):
    """Why an entry would not match what its author means."""

    EMPTY = "empty"  # it has no letter, digit or emoji
    TOO_LONG = "too_long"
    ONE_LETTER = "one_letter"  # `www` is read as a stretched `w`, and would match that
    WILDCARD = "wildcard"  # a `*` that is not at the end, or that follows too little


def spelling(entry: str) -> str:
    """Give an entry as it is matched. Two entries with one spelling are the same entry."""
    spelled, typed = respell(entry), entry.strip()
    ends_in_wildcard = typed.endswith(WILDCARD) and typed.count(WILDCARD) == 1
    if ends_in_wildcard and len(spelled.rpartition(" ")[2]) >= _SHORTEST_PREFIX:
        return spelled + WILDCARD
    return spelled


def problem_with(entry: str) -> EntryProblem | None:
    spelled, typed = spelling(entry), entry.strip()
    if len(typed) > LONGEST_ENTRY or len(unicodedata.normalize("NFKD", typed)) > _LONGEST_EXPANDED:
        return EntryProblem.TOO_LONG
    if not spelled:
        return EntryProblem.EMPTY
    if WILDCARD in typed and not spelled.endswith(WILDCARD):
        return EntryProblem.WILDCARD
    if len(typed) > 1 and _ONE_LATIN_LETTER.fullmatch(spelled):
        return EntryProblem.ONE_LETTER
    return None


class WordList:
    """Words, phrases and emoji, found through clitics, inflection and disguises.

    It holds its entries compressed, and is compiled on first use into a cache that all share.
    """

    __slots__ = ("_count", "_packed")

    def __init__(self, entries: Iterable[str] = ()) -> None:
        listed = list(entries)
        self._count = len(listed)
        self._packed = zlib.compress(orjson.dumps(listed), level=1)

    def __iter__(self) -> Iterator[str]:
        return iter(_unpacked(self._packed))

    def __len__(self) -> int:
        return self._count

    def __eq__(self, other: object) -> bool:
        return isinstance(other, WordList | tuple) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def find(self, text: str) -> tuple[str, ...]:
        """Give the entries that a text holds, its links included, in order of appearance."""
        if not self._count:
            return ()
        text = _with_few_ligatures(text)
        words = respell(text).split()
        if "](" in text:  # a markdown link may cut a word in two, which readers see whole
            words += [WILDCARD, *normalise(text).split()]  # no entry reaches across a bare `*`
        found = _compiled(self._packed).search(words)
        if not found:
            return ()
        entries = _unpacked(self._packed)
        found.sort(key=lambda each: (each.first, each.length, each.phrase))
        by_spelling: dict[str, str] = {}
        for each in found[:MOST_FOUND]:
            by_spelling.setdefault(spelling(entries[each.phrase]), entries[each.phrase])
        return tuple(by_spelling.values())

    def mask(self, text: str) -> str:
        """Give a text unchanged if it holds no entry, or else normalised and without them."""
        if not self._count:
            return text
        words = normalise(_with_few_ligatures(text)).split()
        masked = 0
        for occurrences in _compiled(self._packed).search(words):
            masked |= occurrences.covered
        if not masked:
            return text
        return " ".join(word for position, word in enumerate(words) if not masked >> position & 1)


def _unpacked(packed: bytes) -> list[str]:
    entries: list[str] = orjson.loads(zlib.decompress(packed))
    return entries


# Keyed by the list's hash. As a key, the list itself would stay in memory without counting towards
# the cache's size.
@cached(
    LRUCache(COMPILED_BYTES, getsizeof=lambda index: index.size + _INDEX_OVERHEAD),
    key=hash,
    lock=threading.Lock(),
)
def _compiled(packed: bytes) -> PhraseIndex:
    return PhraseIndex([_phrase(entry) for entry in _unpacked(packed)])


def _phrase(entry: str) -> list[str]:
    """Split an entry into words. One that ligatures make too long is matched by its start."""
    expanded = unicodedata.normalize("NFKD", entry)
    if len(expanded) <= _LONGEST_EXPANDED:
        return spelling(entry).split()
    return spelling(expanded[:LONGEST_ENTRY].rpartition(" ")[0]).split()


def _with_few_ligatures(text: str) -> str:
    for ligature in _LIGATURES:
        if text.count(ligature) > _MOST_LIGATURES:
            *kept, rest = text.split(ligature, _MOST_LIGATURES)
            text = ligature.join([*kept, rest.replace(ligature, " ")])
    return text
