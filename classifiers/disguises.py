"""Undoes the disguises that have several readings, by choosing the one that is a listed term."""

import re
from collections.abc import Iterable
from itertools import islice, product

from classifiers.lexicon import shipped_lexicon
from classifiers.normaliser import normalise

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
_MOST_READINGS = 100  # of one word
_MOST_WORDS = 20  # of one text


def undisguise(text: str) -> str:
    """Give a text normalised, with any disguised term spelt out."""
    if "\u202e" in text or "\u202d" in text:
        text = _OVERRIDDEN.sub(_as_shown, text)
    if _SUSPECT.search(text):
        words = dict.fromkeys(filter(_SUSPECT.search, _SHORT_WORD.findall(text)))
        spelt = {word: _listed(_readings(word)) for word in islice(words, _MOST_WORDS)}
        text = _SHORT_WORD.sub(lambda word: spelt.get(word[0]) or word[0], text)
    return normalise(text)


def _as_shown(overridden: re.Match[str]) -> str:
    """A direction override can make a screen show the letters in reverse."""
    return _listed([overridden[1], overridden[1][::-1]]) or overridden[1]


def _readings(word: str) -> Iterable[str]:
    choices = _STANDS_FOR | _MAY_LACK_DOTS if _DOTLESS.search(word) else _STANDS_FOR
    options = [
        choices.get(letter, letter) if "ء" <= letter <= "ي" else [*choices.get(letter, ""), ""]
        for letter in word
    ]
    return [word, *islice(map("".join, product(*options)), _MOST_READINGS)]


def _listed(readings: Iterable[str]) -> str | None:
    """Give the first reading that holds a bullying term of three letters or more."""
    for reading in readings:
        matches = shipped_lexicon().scan(normalise(reading).split())
        if any(entry.category and entry.text[2:] for _, _, entry in matches):
            return reading
    return None
