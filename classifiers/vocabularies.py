"""The papers' featurisers, which look words up in a vocabulary that was learnt in training."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray


def word_grams(text: str, shortest: int, longest: int) -> list[str]:
    words = text.split()
    return [
        " ".join(words[start : start + size])
        for size in range(shortest, longest + 1)
        for start in range(len(words) - size + 1)
    ]


class BagOfWords:
    """Counts each of the table's `terms`, and gives TF-IDF if it has `idf` too."""

    def __init__(self, table: Mapping[str, Any]) -> None:
        self._columns = {term: column for column, term in enumerate(table["terms"])}
        self._ngrams = table["ngrams"]
        self._idf = np.array(table["idf"], np.float32) if table["idf"] else None

    def __call__(self, texts: Sequence[str]) -> dict[str, NDArray[Any]]:
        width = len(self._columns)
        found = [
            row * width + self._columns[gram]
            for row, text in enumerate(texts)
            for gram in word_grams(text, *self._ngrams)
            if gram in self._columns
        ]
        cells, counts = np.unique(np.array(found, np.int64), return_counts=True)
        rows, columns = np.divmod(cells, width)
        values = counts.astype(np.float32)
        if self._idf is not None:
            values *= self._idf[columns]
            values /= np.sqrt(np.bincount(rows, values**2))[rows]
        bag = np.zeros((len(texts), width), np.float32)
        bag[rows, columns] = values
        return {"bag": bag, "known": np.bincount(rows, minlength=len(texts))[:, None] > 0}


class WordSequence:
    """Numbers the table's `words` from 1, skips others, and pads on the left to its `length`."""

    def __init__(self, table: Mapping[str, Any]) -> None:
        self._numbers = {word: number for number, word in enumerate(table["words"], 1)}
        self._length = table["length"]

    def __call__(self, texts: Sequence[str]) -> dict[str, NDArray[np.int64]]:
        words = np.zeros((len(texts), self._length), np.int64)
        for row, text in zip(words, texts, strict=True):
            known = list(filter(None, map(self._numbers.get, text.split())))[: self._length]
            row[self._length - len(known) :] = known
        return {"words": words}
