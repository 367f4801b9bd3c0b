"""Undoes the disguises that have several readings, by choosing the one that is a listed term."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, product

from classifiers.lexicon import shipped_lexicon
from classifiers.normaliser import normalise_all

# What each character may stand for inside an Arabic word. Any other may only be filler.
_STANDS_FOR = {
    "ٮ": "بتثني", "ڡ": "فق", "ٯ": "قف",
    "0": "هو", "1": "ا", "2": "ا", "3": "عغ", "5": "خه", "6": "ط", "7": "حخ", "8": "غق", "9": "قص",
    "o": "هو", "@": "ا", "!": "ا",
}  # fmt: skip
# In a word that is written without dots, these may have lost theirs too.
_MAY_LACK_DOTS = {
    "ح": "حخج", "د": "دذ", "ر": "رز", "س": "سش", "ص": "صض", "ط": "طظ", "ع": "عغ",
}  # fmt: skip
_DOTLESS = re.compile("[ٮڡٯ]")
_ODD = r"0-9٠-٩A-Za-z@!ٮڡٯ\u2600-\u27bf\ufe0f\U0001f300-\U0001faff"
_SUSPECT = re.compile(rf"[{_ODD}](?:(?<=[ٮڡٯ])|(?=[ء-ي])|(?<=[ء-ي][0-9A-Za-z]))")
_SHORT_WORD = re.compile(rf"(?<![ء-ي{_ODD}])[ء-يـ{_ODD}]{{3,16}}(?![ء-ي{_ODD}])")
_OVERRIDDEN = re.compile("[\u202d\u202e]([^\u202c-\u202e\n]+)")
_SPACED_OUT = re.compile(r" (?:[ء-ي] +){4,24}[ء-ي](?= )")
_MOST_READINGS = 100  # of one word
_MOST_CHOICES = 20  # in one text, for each kind of disguise
_CONTEXT = 12  # characters on each side, since a term may be a phrase

_Readings = Callable[[re.Match[str]], Iterable[str]]


def undisguise_all(texts: Iterable[str]) -> list[str]:
    """Give each text normalised, with any disguised term spelt out."""
    return normalise_all(map(_spelt_out, texts))


def _spelt_out(text: str) -> str:
    if "\u202e" in text or "\u202d" in text:
        text = _choose(_OVERRIDDEN, _reversals, text)
    if _SUSPECT.search(text):
        text = _choose(_SHORT_WORD, _spellings, text)
    if _SPACED_OUT.search(padded := f" {text} "):
        text = _choose(_SPACED_OUT, _divisions, padded)
    return text


def _choose(disguise: re.Pattern[str], readings_of: _Readings, text: str) -> str:
    """Put in each match's place the first of its readings that holds the most listed words."""
    budget = _MOST_CHOICES

    def best(found: re.Match[str]) -> str:
        nonlocal budget
        if not budget or not (readings := list(islice(readings_of(found), _MOST_READINGS))):
            return found[0]
        budget -= 1
        before = text[max(0, found.start() - _CONTEXT) : found.start()]
        after = text[found.end() : found.end() + _CONTEXT]
        distinct = list(dict.fromkeys([found[0], *readings]))
        in_context = normalise_all(before + each + after for each in distinct)
        scores = list(map(_listed_words, in_context))
        return distinct[scores.index(max(scores))]

    return disguise.sub(best, text)


def _listed_words(plain: str) -> int:
    """Score a reading: one point for each cue, and two for each word of a term.

    Cues and terms of two letters are ignored, since they turn up by chance.
    """
    words, lexicon = plain.split(), shipped_lexicon()
    in_terms = sum(
        stop - start
        for start, stop, entry in lexicon.scan(words)
        if entry.category and entry.text[2:]
    )
    return 2 * in_terms + sum(lexicon.is_cue(word) for word in words if word[2:])


def _reversals(overridden: re.Match[str]) -> Iterator[str]:
    """Yield the text reversed, as a direction override can make a screen show it."""
    yield overridden[1][::-1]


def _spellings(found: re.Match[str]) -> Iterator[str]:
    word = found[0]
    if _SUSPECT.search(word):
        choices = _STANDS_FOR | _MAY_LACK_DOTS if _DOTLESS.search(word) else _STANDS_FOR
        options = [
            choices.get(each, each) if "ء" <= each <= "ي" else [*choices.get(each, ""), ""]
            for each in word
        ]
        yield from map("".join, product(*options))


def _divisions(spaced: re.Match[str]) -> Iterator[str]:
    """Yield each way to split spaced-out letters into two words."""
    letters = spaced[0].replace(" ", "")
    yield from (f" {letters[:cut]} {letters[cut:]}" for cut in range(2, len(letters) - 1))
