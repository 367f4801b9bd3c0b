"""Cuts a long text into pieces, so that the words around an insult cannot dilute it."""

from collections.abc import Sequence
from math import log

import numpy as np
from numpy.typing import NDArray

from classifiers.lexicon import shipped_lexicon
from classifiers.model import Model

_WORDS_BEFORE_TERM = 4
_WORDS_AFTER_TERM = 3
_MOST_CLOSE_UPS = 50
_EDGE_WORDS = (3, 5, 8)
# Among many harmless pieces one looks bad by chance, so each pays for the number of its kind.
_DISCOUNT = 0.8
_CLEARLY_ABUSIVE = 2.0  # log-odds at which a window adds its categories to the worst one's


def score_in_windows(
    model: Model, texts: Sequence[str], *, thorough: bool = False
) -> NDArray[np.float64]:
    """Give a model's log-odds for short texts whole, and for each long one its worst window's."""
    longest = model.manifest.longest_text
    pieces = list(texts)
    long_texts = []
    for row, text in enumerate(texts):
        if longest and text.count(" ") >= longest:
            discounts = _windows(text, longest)
            long_texts.append((row, len(pieces), list(discounts.values())))
            pieces[row] = ""
            pieces += discounts
    scores = model.log_odds(pieces, thorough=thorough)
    for row, first, amounts in long_texts:
        own = scores[first : first + len(amounts)]
        own[:, 0] -= amounts
        worst = own[:, 0].max()
        scores[row] = own[own[:, 0] >= min(worst, _CLEARLY_ABUSIVE)].max(axis=0)
    return scores[: len(texts)]


def _windows(text: str, longest: int) -> dict[str, float]:
    """Give pieces of a text of over `longest` words, each with the log-odds to take off it."""
    words = text.split()
    size, total = longest // 2, len(words)
    starts = [*range(0, total - size, size * 3 // 4), total - size]
    close_ups: dict[bool, list[slice]] = {True: [], False: []}
    for start, stop, entry in shipped_lexicon().scan(words):
        if entry.category:
            around = slice(max(0, start - _WORDS_BEFORE_TERM), stop + _WORDS_AFTER_TERM)
            close_ups[entry.rude].append(around)
            if entry.rude:  # what excuses a rude word, such as "he called me", comes before it
                close_ups[True].append(slice(around.start, stop))
    kinds = (
        [slice(start, start + size) for start in starts],
        [slice(count) for count in _EDGE_WORDS],
        [slice(-count, None) for count in _EDGE_WORDS],
        *(spans[:_MOST_CLOSE_UPS] for spans in close_ups.values()),
    )
    return {" ".join(words[span]): _DISCOUNT * log(len(kind)) for kind in kinds for span in kind}
