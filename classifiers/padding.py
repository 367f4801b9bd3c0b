"""Finds a short insult that is hidden among kind or foreign words."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from classifiers.lexicon import SECTION_BITS, Match, shipped_lexicon, tag_of

KIND_TAGS = frozenset({tag_of("topics", "praise"), tag_of("topics", "greeting")})

_ADDRESSING = frozenset({tag_of("cues", "vocative"), tag_of("cues", "you")})
# What may excuse a term, and from how many words before it in a long text.
_EXCUSING = {
    tag_of("cues", "negation"): 2,
    tag_of("cues", "reporting"): 4,
    tag_of("cues", "rebuke"): 4,
}
# These name their target in the term itself, so they need no word of address.
_SELF_CONTAINED = frozenset(
    tag_of(section, category)
    for section in ("rude", "ambiguous")
    for category in ("curse", "threat", "self_harm")
)
_RUDE, _AMBIGUOUS = (tag_of(section, "") & SECTION_BITS for section in ("rude", "ambiguous"))
_NOT_ARABIC = re.compile("[^ ء-ي]")
_FEWEST_WORDS, _MOST_WORDS = 2, 5


def unpadded(text: str) -> Iterator[str]:
    """Yield each part of a normalised text that may be abuse once its padding is taken off."""
    words = text.split()
    tags = shipped_lexicon().tags(words)
    is_padded = not KIND_TAGS.isdisjoint(tags) or _NOT_ARABIC.search(text)
    if not (is_padded and (_has_term(tags) or any(map(str.isascii, words)))):
        return
    for first, stop in _stretches(words, tags):
        # One word of a greeting may be left over.
        is_left_over = first > 0 and not tags[first]
        start = first + is_left_over
        if not _EXCUSING.keys().isdisjoint(tags[:start]):
            return
        is_part = _FEWEST_WORDS <= stop - start <= min(_MOST_WORDS, len(words) - 1)
        if is_part and _is_addressed(tags[start:stop]):
            yield " ".join(words[start:stop])
        elif _is_all_the_arabic(words, first, stop):
            yield " ".join(words[first:stop])


def outbursts(words: Sequence[str], matches: Sequence[Match]) -> Iterator[slice]:
    """Yield each term of a long text that is said to someone, with the word before it.

    A rude phrase at either end is also yielded alone. Elsewhere it is too often part of a sentence.
    """
    tags = shipped_lexicon().tags(words, matches)
    for start, stop, entry in matches:
        if not entry.category or _is_excused(tags, start):
            continue
        around = slice(max(0, start - 1), stop)
        if _is_addressed(tags[around]):
            yield around
        is_at_end = start == 0 or stop == len(words)
        if entry.rude and is_at_end and stop - start >= _FEWEST_WORDS:
            yield slice(start, stop)


def _is_excused(tags: Sequence[int], start: int) -> bool:
    return any(tag in tags[max(0, start - reach) : start] for tag, reach in _EXCUSING.items())


def _stretches(words: Sequence[str], tags: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Yield the bounds of each run of words in one script that has no kind word or emoji."""
    scripts = [
        None if tag in KIND_TAGS or not word.isalnum() else "latin" if word.isascii() else "arabic"
        for word, tag in zip(words, tags, strict=True)
    ]
    start = 0
    for script, run in groupby(scripts):
        stop = start + len(list(run))
        if script:
            yield start, stop
        start = stop


def _has_term(tags: Sequence[int]) -> bool:
    return any(tag & SECTION_BITS in (_RUDE, _AMBIGUOUS) for tag in filter(None, tags))


def _is_addressed(tags: Sequence[int]) -> bool:
    is_all_rude = all(tag & SECTION_BITS == _RUDE for tag in tags)
    needs_no_address = is_all_rude or not _SELF_CONTAINED.isdisjoint(tags)
    return _has_term(tags) and (tags[0] in _ADDRESSING or needs_no_address)


def _is_all_the_arabic(words: Sequence[str], start: int, stop: int) -> bool:
    rest = "".join([*words[:start], *words[stop:]])
    is_short = _FEWEST_WORDS <= stop - start <= _MOST_WORDS
    return is_short and bool(rest) and rest.isascii() and not words[start].isascii()
