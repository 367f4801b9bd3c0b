"""The shipped model's features: hashed letter groups, words, word pairs and lexicon tags."""

from collections.abc import Sequence
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from classifiers.lexicon import SECTION_BITS, shipped_lexicon

HASH_BITS = 20
LONGEST_GRAM = 5

_START = "^"  # opens every text; the normaliser never leaves one
_SPACE = np.uint32(ord(" "))
_MIXER = np.uint32(0x9E3779B1)
_SHIFT = np.uint32(32 - HASH_BITS)
# What each word feature pairs up, as rows of `context` below. The first few need no neighbour.
_PREVIOUS, _WORD, _NEXT, _PREVIOUS_TAG, _TAG, _NEXT_TAG, _SECTION = range(7)
_PAIRS = np.array(
    [
        (_WORD, _WORD),
        (_TAG, _TAG),
        (_SECTION, _SECTION),
        (_PREVIOUS, _WORD),
        (_PREVIOUS, _NEXT),
        (_PREVIOUS, _SECTION),
        (_SECTION, _NEXT),
        (_PREVIOUS_TAG, _TAG),
        (_PREVIOUS_TAG, _SECTION),
        (_SECTION, _NEXT_TAG),
    ]
).T
_SALTS = np.arange(1, _PAIRS.shape[1] + 1, dtype=np.uint32)[:, None] << np.uint32(24)
LONE_WORD_FEATURES = 3


def hash_words(texts: Sequence[str]) -> dict[str, NDArray[Any]]:
    """Hash a whole batch of normalised texts at once. Feature 0 stands for none.

    Returns:
        `letter_features` and `word_features`, with a column for each letter or word;
        `letter_words` and `word_texts`, which say where each column belongs; and `text_starts`.
    """
    words = f"{_START} {f' {_START} '.join(texts)}".split()
    line = " " + " ".join(words)
    letters = np.frombuffer((line + " " * LONGEST_GRAM).encode("utf-32-le"), np.uint32)
    hashes = np.fromiter(map(crc32, line.encode().split()), np.uint32, len(words))
    starts = hashes == hashes[0]
    tags = np.array(shipped_lexicon().tags(words), np.uint32)
    return {
        "letter_features": _hash_letters(letters, len(line)),
        "letter_words": (letters[: len(line)] == _SPACE).cumsum() - 1,
        "word_features": _hash_neighbours(hashes, tags, starts),
        "word_texts": starts.cumsum() - 1,
        "text_starts": starts.nonzero()[0],
    }


def _hash_letters(letters: NDArray[np.uint32], length: int) -> NDArray[np.int32]:
    """Hash the groups of two letters and more that start at each letter and stay in its word."""
    grams = np.empty((LONGEST_GRAM - 1, length), np.uint32)
    mixer = np.where(letters == _SPACE, np.uint32(0), _MIXER)
    rolling = letters[:length] * _MIXER
    factor = _MIXER
    for offset in range(1, LONGEST_GRAM):
        rolling = grams[offset - 1] = (rolling + letters[offset : offset + length]) * factor
        factor = mixer[offset : offset + length] * (rolling != 0)
    return (grams >> _SHIFT).view(np.int32)


def _hash_neighbours(
    hashes: NDArray[np.uint32], tags: NDArray[np.uint32], starts: NDArray[np.bool_]
) -> NDArray[np.int32]:
    context = np.zeros((_SECTION + 1, len(hashes)), np.uint32)
    context[_WORD] = hashes
    context[_TAG] = tags
    context[_SECTION] = tags & SECTION_BITS
    context[_PREVIOUS, 1:] = hashes[:-1]
    context[_PREVIOUS_TAG, 1:] = tags[:-1]
    context[_NEXT, :-1] = hashes[1:]
    context[_NEXT, -1] = hashes[0]
    context[_NEXT_TAG, :-1] = tags[1:]
    context *= ~starts
    first, second = context[_PAIRS]
    mixed = (((first + _SALTS) * _MIXER) ^ second) * _MIXER
    features: NDArray[np.uint32] = (mixed >> _SHIFT) * ((first != 0) & (second != 0))
    return features.view(np.int32)
