"""Rewrites Arabic in Latin letters, so that what is learnt in one script serves the other."""

from random import Random

from classifiers.normaliser import normalise

_COMMON = {
    "ا": "a", "ب": "b", "ت": "t", "ث": "th t s", "ج": "j", "ح": "7 7 h", "خ": "kh 5", "د": "d",
    "ذ": "z d th", "ر": "r", "ز": "z", "س": "s", "ش": "sh", "ص": "s", "ض": "d", "ط": "t",
    "ظ": "z d", "ع": "3", "غ": "gh gh 8", "ف": "f", "ق": "2", "ك": "k", "ل": "l", "م": "m",
    "ن": "n", "ه": "h", "و": "o ou oo u", "ي": "i ee e", "ء": "2",
}  # fmt: skip
_REGIONAL = {
    "egyptian": {"ج": "g"},
    "levantine": {"ش": "sh ch"},
    "maghrebi": {"ش": "ch", "ق": "9", "و": "o ou", "ي": "i"},
    "gulf": {"ق": "g q", "ط": "t 6", "ص": "s 9"},
    "iraqi": {"ق": "g q", "ج": "j ch"},
}
_GLIDES = {"و": "w", "ي": "y"}
_FINAL = {"ه": "a a e eh", "ي": "i y e"}
_LONG_VOWELS = "اوي"
# Arabic leaves short vowels unwritten, so they are guessed; the Maghreb drops most of them.
_SHORT_VOWELS = "aaaeeeio"
_VOWEL_CHANCE = {"maghrebi": 0.3}
_USUAL_VOWEL_CHANCE = 0.6

DIALECTS = frozenset(_REGIONAL)


def to_arabizi(text: str, dialect: str, random: Random) -> str:
    """Give one plausible spelling of a text in one of `DIALECTS`."""
    spellings = _COMMON | _REGIONAL[dialect]
    chance = _VOWEL_CHANCE.get(dialect, _USUAL_VOWEL_CHANCE)
    words = normalise(text).split()
    return " ".join(_spell(word, spellings, chance, random) for word in words)


def _spell(word: str, spellings: dict[str, str], vowel_chance: float, random: Random) -> str:
    if word == "اله":
        return "allah"
    latin = ""
    if word.startswith("ال") and word[4:]:
        latin, word = random.choice(["el ", "el ", "l", "al"]), word[2:]
    for position, letter in enumerate(word):
        before, after = word[position - 1 : position], word[position + 1 : position + 2]
        if letter in _GLIDES and (not before or "ا" in (before, after)):
            options = _GLIDES[letter]
        elif letter == "ا" and not before:
            options = "a e"
        else:
            options = (not after and _FINAL.get(letter)) or spellings.get(letter, letter)
        latin += random.choice(options.split())
        between_consonants = letter in spellings and not {letter, after} & {*_LONG_VOWELS, ""}
        if between_consonants and word[position + 1 :] != "ه" and random.random() < vowel_chance:
            latin += random.choice(_SHORT_VOWELS)
    return latin
