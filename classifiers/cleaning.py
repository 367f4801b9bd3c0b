"""The papers' preprocessors, which keep Arabic words and nothing else."""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache, partial
from importlib.resources import files

from classifiers.morphology import dialect_stem, segment, stem
from classifiers.normaliser import normalise_all

WITHOUT_STOP_WORDS = "-without-stop-words"

_HASHTAG = re.compile(r"#\w+")
_ARABIC_WORD = re.compile("[ء-ي]+")
_REMEMBERED_WORDS = 50_000
_WORD_FORMS: dict[str, Callable[[str], str]] = {
    "cleaned": str,
    "stemmed": lru_cache(_REMEMBERED_WORDS)(stem),
    "segmented": lru_cache(_REMEMBERED_WORDS)(segment),
    "dialect": lru_cache(_REMEMBERED_WORDS)(dialect_stem),
}


@cache
def stop_words() -> frozenset[str]:
    listing = files("classifiers").joinpath("data/stop_words.txt").read_text("utf-8")
    return frozenset(" ".join(normalise_all(listing.split())).split())


def _clean(
    texts: Iterable[str], word_form: Callable[[str], str], keep_stop_words: bool
) -> list[str]:
    dropped = frozenset() if keep_stop_words else stop_words()
    return [
        " ".join(word_form(word) for word in _ARABIC_WORD.findall(plain) if word not in dropped)
        for plain in normalise_all(_HASHTAG.sub(" ", text) for text in texts)
    ]


CLEANERS = {
    name + suffix: partial(_clean, word_form=word_form, keep_stop_words=not suffix)
    for name, word_form in _WORD_FORMS.items()
    for suffix in ("", WITHOUT_STOP_WORDS)
}
