"""What a text's words show without the model: their number, a vocative, a listed term."""

from collections.abc import Sequence

from bot.judging.words.emoji import without_laughter
from classifiers.cleaning import stop_words
from classifiers.lexicon import shipped_lexicon
from classifiers.normaliser import normalise
from classifiers.taxonomy import Category

VOCATIVES = frozenset({"يا", "ya"})
_JOINED_VOCATIVES = ("يال", "yal")
_LONGEST_BARE = 2  # words


def plain_words(text: str) -> tuple[str, ...]:
    """Return a text's words in their plain spelling, without its emoji and laughter."""
    return tuple(filter(str.isalnum, normalise(without_laughter(text)).split()))


def is_bare(words: Sequence[str]) -> bool:
    """Say whether there are only one or two words, and no vocative such as يا."""
    calls = (word in VOCATIVES or word.startswith(_JOINED_VOCATIVES) for word in words)
    return len(words) <= _LONGEST_BARE and not any(calls)


def listed_in(words: Sequence[str]) -> set[Category]:
    """Return the categories of the lexicon's terms among words, however innocently used."""
    return {entry.category for _, _, entry in shipped_lexicon().scan(words) if entry.category}


def names_no_subject(words: Sequence[str]) -> bool:
    """Say whether only words like "this" or "she" come before an insult."""
    before = _before_insult(words)
    return bool(before) and stop_words().issuperset(before)


def names_a_subject(words: Sequence[str]) -> bool:
    """Say whether any other word comes before an insult."""
    return not stop_words().issuperset(_before_insult(words))


def _before_insult(words: Sequence[str]) -> Sequence[str]:
    starts = (start for start, _, entry in shipped_lexicon().scan(words) if entry.category)
    return words[: min(starts, default=0)]
