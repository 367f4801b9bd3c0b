"""The stems that a normalised word may have, once its clitics and its ending are taken off."""

from collections.abc import Collection
from functools import cache
from importlib.resources import files

from classifiers.normaliser import respell

# Two letters and an affix usually spell some other word, so short stems take only the safest.
_SHORT_STEM = 2
_SAFE_PREFIXES = frozenset({"", "و", "يا", "ويا", "ال", "وال", "يال", "بال", "وبال"})
COMMON_PREFIXES = frozenset(
    {"", "و", "يا", "ويا", "ال", "وال", "يال", "بال", "ب", "ل", "ف", "وب", "ول"}
    | {"فال", "كال", "هال", "عال", "وهال"}
)
# Without an article after them, ك and ع are far more often a word's own first letter.
STACKED_PREFIXES = frozenset(
    conjunction + rest
    for conjunction in ("", "و", "ف")
    for rest in (
        *("", "ب", "ل", "يا", "يال", "ال", "بال", "كال", "عال"),
        *("هال", "بهال", "لهال", "كهال", "عهال"),
    )
)

_SAFE_SUFFIXES = frozenset({"ك", "ي", "ه", "ها", "كم", "هم", "ج"})
_PRONOUNS = _SAFE_SUFFIXES | {"كي", "كن", "كو", "نا", "هن", "و", "وا"}
_FEMININE = "ه"
_FEMININE_ENDINGS = frozenset({"ات", *("ت" + pronoun for pronoun in _PRONOUNS)})
_SUFFIXES = _PRONOUNS | _FEMININE_ENDINGS | {"ين", "ون", "ا"}
_LATIN_SUFFIXES = frozenset({"s"})
# A letter that ends the stem and starts the suffix is written once.
_SUFFIXES_AFTER = {
    letter: frozenset(suffix.removeprefix(letter) for suffix in _SUFFIXES)
    for letter in {suffix[0] for suffix in _SUFFIXES}
}
_ENDINGS = {suffix[skip:] for suffix in _SUFFIXES for skip in (0, 1)} - {""} | _LATIN_SUFFIXES
_ENDINGS_BY_LAST_TWO = {
    last: sorted((ending for ending in _ENDINGS if last.endswith(ending[-2:])), key=len)
    for last in {ending[-2:] for ending in _ENDINGS}
}
# Without these at its end, a stem and all its forms are the same: their core.
_ENDING_LETTERS = "".join({*"".join(_ENDINGS), _FEMININE})
_UNCUT = [("", 0)]


class Stemmer:
    """Lists a word's possible stems. Given a vocabulary, it lists only those, and much faster."""

    def __init__(self, prefixes: Collection[str], vocabulary: Collection[str] = ()) -> None:
        self._cuts = _cuts_by_first_letters(prefixes)
        self._vocabulary = frozenset(vocabulary)
        self._cores = {stem.rstrip(_ENDING_LETTERS) for stem in self._vocabulary}
        self._innocent = _innocent_words()

    def stems(self, word: str) -> tuple[str, ...]:
        """Give the stems, the most literal first."""
        stems: tuple[str, ...] = ()
        cores, core = self._cores, word.rstrip(_ENDING_LETTERS)
        for prefix, cut in self._cuts.get(word[:2]) or self._cuts.get(word[0], _UNCUT):
            if cores and core[cut:] not in cores:  # which rules out most words
                continue
            if not word.startswith(prefix) or cut == len(word):
                continue
            if prefix and word in self._innocent:
                break
            for stem in self._without_endings(word[cut:]):
                if stem not in stems and (len(stem) > _SHORT_STEM or prefix in _SAFE_PREFIXES):
                    stems += (stem,)
        return stems

    def _without_endings(self, form: str) -> list[str]:
        known = self._vocabulary
        stems = [form] if form in known or not known else []
        if form in self._innocent:
            return stems
        last = form[-2:] if form[-2:] in _ENDINGS_BY_LAST_TWO else form[-1]
        for ending in _ENDINGS_BY_LAST_TWO.get(last, ()):
            base = form.removesuffix(ending)
            if base != form:
                for stem in (base, base + _FEMININE):
                    if (stem in known or not known) and _inflects(stem, base, ending):
                        stems.append(stem)
        return stems


def _cuts_by_first_letters(prefixes: Collection[str]) -> dict[str, list[tuple[str, int]]]:
    """List the prefixes that a word may have, shortest first, and where its stem would start."""
    ordered = sorted(prefixes, key=lambda prefix: (len(prefix), prefix))
    return {
        start: [
            (prefix, cut)
            for prefix in ordered
            if start.startswith(prefix[:2])
            for cut in _cuts_after(prefix)
        ]
        for start in {prefix[:2] for prefix in prefixes if prefix}
    }


def _cuts_after(prefix: str) -> tuple[int, ...]:
    """A letter that ends the prefix and starts the stem is written once, as in يا + اهبل."""
    return (len(prefix), len(prefix) - 1) if len(prefix) > 1 else (len(prefix),)


def _inflects(stem: str, base: str, ending: str) -> bool:
    """Say whether `base` + `ending` is a form of the stem."""
    own_base, endings = _inflection(stem)
    return own_base == base and ending in endings


def _inflection(stem: str) -> tuple[str, frozenset[str]]:
    """Give the part of a stem that never changes, and the endings that may follow it."""
    if stem.isascii():
        return stem, _LATIN_SUFFIXES if len(stem) > _SHORT_STEM else frozenset()
    if len(stem) <= _SHORT_STEM:
        return stem, _SAFE_SUFFIXES
    if stem[-1] == _FEMININE:
        return stem[:-1], _FEMININE_ENDINGS
    return stem, _SUFFIXES_AFTER.get(stem[-1], _SUFFIXES)


@cache
def _innocent_words() -> frozenset[str]:
    """Read the ordinary words that would otherwise parse as a rude stem and an affix."""
    lines = files("classifiers").joinpath("data/innocent.txt").read_text("utf-8").splitlines()
    return frozenset(respell(" ".join(line for line in lines if line[:1] != "#")).split())
