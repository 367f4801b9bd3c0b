"""A word list compiled into arrays of hashes, and the search that never backtracks.

A set of places in a text is an integer, with one bit for each word. So a phrase is checked at
every place at once, however often its words repeat there or in the list.
"""

import re
import sys
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

from classifiers.affixes import STACKED_PREFIXES, Stemmer
from classifiers.word_cache import WordCache

WILDCARD = "*"
_REMEMBERED_WORDS = 30_000
_NUMBER = re.compile("[0-9]+")
_STEMMER = Stemmer(STACKED_PREFIXES)
# A word's stems do not depend on the list, so every group shares this cache.
_STEM_HASHES = WordCache(lambda word: tuple(map(hash, _STEMMER.stems(word))), _REMEMBERED_WORDS)


class Occurrences(NamedTuple):
    """Where one phrase is in a text."""

    phrase: int  # its place in the list
    length: int  # in words
    starts: int  # a bit for each place where it starts

    @property
    def first(self) -> int:
        return (self.starts & -self.starts).bit_length() - 1

    @property
    def covered(self) -> int:
        """A bit for each word of each occurrence."""
        places = 0
        for offset in range(self.length):
            places |= self.starts << offset
        return places


class PhraseIndex:
    """Phrases of respelled words. A word that ends in `*` stands for any that starts so."""

    def __init__(self, phrases: Sequence[Sequence[str]]) -> None:
        numbers = sorted(
            (number for number, phrase in enumerate(phrases) if phrase),
            key=lambda number: hash(phrases[number][0]),
        )
        rests = [phrases[number][1:] for number in numbers]
        # One row for each phrase, in the order of its first word's hash.
        self._numbers = array("I", numbers)
        self._firsts = array("q", [hash(phrases[number][0]) for number in numbers])
        self._rest_bounds = array("I", accumulate(map(len, rests), initial=0))
        self._rests = array("q", map(hash, chain.from_iterable(rests)))
        self._wildcard_lengths = sorted(
            {len(phrase[-1]) - 1 for phrase in phrases if phrase and phrase[-1][-1] == WILDCARD}
        )

    @property
    def size(self) -> int:
        """The bytes that it takes."""
        return sum(map(sys.getsizeof, vars(self).values()))

    def search(self, words: Sequence[str]) -> list[Occurrences]:
        """Find every phrase that the words hold, those inside a longer one too."""
        hashes_of = self._with_wildcards if self._wildcard_lengths else _STEM_HASHES.__getitem__
        readings = {word: hashes_of(word) for word in set(words)}
        candidates = list(self._rows_opened_by(set(chain.from_iterable(readings.values()))))
        if not candidates:
            return []
        places: defaultdict[int, int] = defaultdict(int)
        for position, word in enumerate(words):
            for stem in readings[word]:
                places[stem] |= 1 << position
        return [found for row in candidates if (found := self._follow(row, places, len(words)))]

    def _rows_opened_by(self, stems: Iterable[int]) -> Iterator[int]:
        firsts = self._firsts
        for stem in stems:
            row = bisect_left(firsts, stem)
            while row < len(firsts) and firsts[row] == stem:
                yield row
                row += 1

    def _follow(self, row: int, places: dict[int, int], words: int) -> Occurrences | None:
        """Keep those places of a phrase's first word that all its other words follow."""
        rest = self._rests[self._rest_bounds[row] : self._rest_bounds[row + 1]]
        if len(rest) >= words:
            return None
        ends = places[self._firsts[row]]
        for stem in rest:
            ends = (ends << 1) & places.get(stem, 0)
            if not ends:
                return None
        return Occurrences(self._numbers[row], len(rest) + 1, ends >> len(rest))

    def _with_wildcards(self, word: str) -> tuple[int, ...]:
        """Add the wildcards that would match a word, or a number written onto its end."""
        forms = {*_STEMMER.stems(word), *_NUMBER.findall(word)}
        wildcards = set()
        for form in forms:
            # `05*` is meant for phone numbers, and not for the 05 of a date or a time.
            longest = len(form) - 1 if form.isdecimal() else len(form)
            for length in self._wildcard_lengths:
                if length > longest:
                    break
                wildcards.add(hash(form[:length] + WILDCARD))
        return (*_STEM_HASHES[word], *wildcards)
