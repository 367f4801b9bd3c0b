"""Stems and clitics of normalised Arabic words, found by rule and with no dictionary."""

from collections.abc import Iterable

_SHORTEST_STEM = 3

# Affixes come off in layers, from the outside in, and at most one from each layer.
_CONJUNCTIONS = ("و",)
_ARTICLES = ("بال", "كال", "فال", "ال")
_DIALECT_ARTICLES = ("بهال", "لهال", "عهال", "هال", "عال", "يال", "يا", *_ARTICLES)
_DIALECT_TENSES = ("عمي", "عمت", "بيت", "بي", "بت", "حي", "حت", "هي", "هت", "كي", "كت")
_DIALECT_NEGATIONS = ("وش", "ش")
_PRONOUNS = ("هما", "كما", "ها", "هم", "هن", "كم", "كن", "نا", "ني", "ك", "ه", "ي")
_DIALECT_PRONOUNS = ("لكم", "لكن", "لهم", "هون", "كون", "لك", "لي", "كي", "كو", *_PRONOUNS, "و")
_ENDINGS = ("ات", "ين", "ون", "وا", "ت")


def stem(word: str) -> str:
    """Give the Snowball stem, which stands in for Farasa's."""
    from snowballstemmer import stemmer  # only the papers' models pay for this import

    # A stemmer keeps state while it works, so threads cannot share one.
    return str(stemmer("arabic").stemWord(word))


def segment(word: str) -> str:
    """Set clitics and endings apart as Farasa does: وبالكتاب gives و+ بال+ كتاب."""
    prefixes, base, suffixes = _peel(word, [_CONJUNCTIONS, _ARTICLES], [_PRONOUNS, _ENDINGS])
    return " ".join([*(f"{each}+" for each in prefixes), base, *(f"+{each}" for each in suffixes)])


def dialect_stem(word: str) -> str:
    """Strip the affixes of the spoken dialects too: هالحمار, بتحكيلي, حمارو."""
    return _peel(
        word,
        [_CONJUNCTIONS, (*_DIALECT_ARTICLES, *_DIALECT_TENSES)],
        [_DIALECT_NEGATIONS, _DIALECT_PRONOUNS, _ENDINGS],
    )[1]


def _peel(
    word: str, prefix_layers: Iterable[Iterable[str]], suffix_layers: Iterable[Iterable[str]]
) -> tuple[list[str], str, list[str]]:
    prefixes: list[str] = []
    suffixes: list[str] = []
    for layer in prefix_layers:
        if prefix := _first_to_spare(word, filter(word.startswith, layer)):
            prefixes.append(prefix)
            word = word.removeprefix(prefix)
    for layer in suffix_layers:
        if suffix := _first_to_spare(word, filter(word.endswith, layer)):
            suffixes.insert(0, suffix)
            word = word.removesuffix(suffix)
    return prefixes, word, suffixes


def _first_to_spare(word: str, affixes: Iterable[str]) -> str | None:
    return next((affix for affix in affixes if len(word) - len(affix) >= _SHORTEST_STEM), None)
