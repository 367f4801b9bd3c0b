"""The plain letter that a decorated or foreign letter passes for."""

import re
import unicodedata
from functools import cache

from confusable_homoglyphs.utils import load

_LATIN_NAME = re.compile(r"LATIN (?:LETTER SMALL CAPITAL|(?:CAPITAL|SMALL) LETTER) ([A-Z])\b")
_DECORATED_ARABIC_NAME = re.compile(r"(ARABIC LETTER \w+) WITH ")
_BORROWED_SCRIPTS = ("LATIN", "CYRILLIC", "GREEK", "ARMENIAN", "CHEROKEE", "COPTIC", "LISU")


def plain_letter(character: str) -> str | None:
    """Give the Arabic or Latin letter that a lower-case character imitates, if any."""
    name = unicodedata.name(character, "")
    if latin := _LATIN_NAME.search(name):
        return latin[1].lower()
    if decorated := _DECORATED_ARABIC_NAME.match(name):
        return _arabic_letters().get(decorated[1])
    if name.startswith(_BORROWED_SCRIPTS):
        confusables = _latin_confusables()
        return confusables.get(character) or confusables.get(character.upper())
    return None


@cache
def _arabic_letters() -> dict[str, str]:
    return {unicodedata.name(letter): letter for letter in "ابتثجحخدذرزسشصضطظعغفقكلمنهوي"}


@cache
def _latin_confusables() -> dict[str, str]:
    """Unicode's confusables, of which only those that pass for one Latin letter are kept."""
    return {
        imitation["c"]: letter.lower()
        for letter, imitations in load("confusables.json").items()
        if len(letter) == 1 and letter.isascii() and letter.isalpha()
        for imitation in imitations
    }
