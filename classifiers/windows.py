"""Scores a text in pieces too, so that the words around an insult cannot dilute it."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate, compress, count
from math import log

import numpy as np
from numpy.typing import NDArray

from classifiers.lexicon import shipped_lexicon
from classifiers.model import Model
from classifiers.padding import outbursts, unpadded
from classifiers.taxonomy import Signal

_WORDS_BEFORE_TERM = 4
_WORDS_AFTER_TERM = 3
_MOST_CLOSE_UPS = 50
_EDGE_WORDS = (3, 5, 8)
# Among many harmless pieces, one may look abusive by chance. So a piece's log-odds are lowered by
# this factor times the log of the number of such pieces.
_DISCOUNT = 0.8
# In log-odds. Only a clearly abusive piece can add to what the rest of its text shows.
_CLEARLY_HARMLESS, _CLEARLY_ABUSIVE = -3.0, 2.0


def score_in_windows(model: Model, texts: Sequence[str]) -> NDArray[np.float64]:
    """Give a model's log-odds for each text, or for its worst piece if that is worse."""
    longest = model.manifest.longest_text
    if not longest:
        return model.log_odds(texts)
    return _by_length(model, texts, longest, partial(_score_short, model))


def signals_in_windows(model: Model, texts: Sequence[str]) -> NDArray[np.float64]:
    """Give `Model.signal_log_odds` for each text, or for a long one those of its pieces."""
    longest = model.manifest.longest_text
    if not longest:
        return model.signal_log_odds(texts)
    return _by_length(model, texts, longest, model.signal_log_odds)


def _by_length(
    model: Model,
    texts: Sequence[str],
    longest: int,
    score_short: Callable[[Sequence[str]], NDArray[np.float64]],
) -> NDArray[np.float64]:
    is_long = [text.count(" ") >= longest for text in texts]
    scores = score_short(["" if long else text for text, long in zip(texts, is_long, strict=True)])
    if rows := list(compress(count(), is_long)):
        scores[rows] = _score_long(model, [texts[row] for row in rows], longest)
    return scores


def _score_short(model: Model, texts: Sequence[str]) -> NDArray[np.float64]:
    """Score texts whole, and raise those that are plainly abusive without their padding."""
    scores = model.log_odds(texts)
    suspects = (scores[:, 0] >= _CLEARLY_HARMLESS).nonzero()[0].tolist()
    parts = [(row, part) for row in suspects for part in unpadded(texts[row])]
    if not parts:
        return scores
    for (row, _), own in zip(parts, model.log_odds([part for _, part in parts]), strict=True):
        if own[0] >= _CLEARLY_ABUSIVE:
            scores[row] = _merged(model, np.stack([scores[row], own]), telling=1)
    return scores


def _score_long(model: Model, texts: Sequence[str], longest: int) -> list[NDArray[np.float64]]:
    """Score the windows of all the texts in one batch, and merge those of each text."""
    windows = [cut(text, longest) for text in texts]
    scores = model.log_odds([piece for each in windows for piece in each])
    discounts = np.array([discount for each in windows for discount in each.values()])
    scores[:, [0, *_danger_columns(model)]] -= discounts[:, None]
    by_text = np.split(scores, list(accumulate(map(len, windows[:-1]))))
    return [_merged(model, pieces, telling=int(pieces[:, 0].argmax())) for pieces in by_text]


def _merged(model: Model, pieces: NDArray[np.float64], telling: int) -> NDArray[np.float64]:
    """Merge the scores of a text's pieces. Aim and tone come from the piece at `telling`."""
    worst = pieces[pieces[:, 0] >= min(pieces[:, 0].max(), _CLEARLY_ABUSIVE)]
    first_signal, dangers = model.manifest.first_signal, _danger_columns(model)
    merged: NDArray[np.float64] = pieces[telling].copy()
    merged[:first_signal] = worst[:, :first_signal].max(axis=0)
    merged[dangers] = pieces[:, dangers].max(axis=0)
    return merged


def _danger_columns(model: Model) -> list[int]:
    """Return the columns of distress and doxxing, which count in any piece of a text."""
    columns = enumerate(model.manifest.signals, model.manifest.first_signal)
    return [column for column, signal in columns if signal in (Signal.DISTRESS, Signal.EXPOSURE)]


def cut(text: str, longest: int) -> dict[str, float]:
    """Give pieces of a text of over `longest` words, each with the log-odds to take off it."""
    words = text.split()
    size, total = longest // 2, len(words)
    starts = [*range(0, total - size, size * 3 // 4), total - size]
    close_ups: dict[bool, list[slice]] = {True: [], False: []}
    matches = shipped_lexicon().scan(words)
    for start, stop, entry in matches:
        if entry.category:
            around = slice(max(0, start - _WORDS_BEFORE_TERM), stop + _WORDS_AFTER_TERM)
            close_ups[entry.rude].append(around)
            if entry.rude:  # what excuses a rude word, such as "he called me", comes before it
                close_ups[True].append(slice(around.start, stop))
    kinds = (
        [slice(start, start + size) for start in starts],
        [slice(edge) for edge in _EDGE_WORDS],
        [slice(-edge, None) for edge in _EDGE_WORDS],
        *(spans[:_MOST_CLOSE_UPS] for spans in close_ups.values()),
        list(outbursts(words, matches))[:_MOST_CLOSE_UPS],
    )
    return {" ".join(words[span]): _DISCOUNT * log(len(kind)) for kind in kinds for span in kind}
