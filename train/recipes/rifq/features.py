"""The served featuriser's output, as the sparse matrices that training needs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from classifiers.disguises import undisguise_all
from classifiers.hashing import HASH_BITS, hash_words
from train.dataset import Example

FEATURISER = "hashed-words"

_CHUNK = 5000


class Words(NamedTuple):
    """Every word of some texts as a row of feature counts."""

    counts: sparse.csr_matrix
    bounds: NDArray[np.int64]  # the rows of text i are bounds[i] to bounds[i + 1]

    def by_text(self) -> sparse.csr_matrix:
        """Add up each text's rows."""
        counts = self.counts
        shape = (len(self.bounds) - 1, counts.shape[1])
        merged = sparse.csr_matrix(
            (counts.data, counts.indices, counts.indptr[self.bounds]), shape, copy=True
        )
        merged.sum_duplicates()
        return merged


def count_features(
    rows: Sequence[Example], word_features: slice = slice(None), *, letters: bool = True
) -> Words:
    """Count each word's letter groups, if wanted, and the chosen rows of its word features."""
    chunks = []
    bounds = [0]
    for start in range(0, len(rows), _CHUNK):
        hashed = hash_words(undisguise_all(row.text for row in rows[start : start + _CHUNK]))
        size = len(hashed["word_texts"])
        parts = [(hashed["word_features"][word_features], np.arange(size))]
        if letters:
            parts.append((hashed["letter_features"], hashed["letter_words"]))
        features = np.concatenate([block.ravel() for block, _ in parts])
        words = np.concatenate([np.tile(owners, len(block)) for block, owners in parts])
        real = features != 0
        entries = (np.ones(real.sum(), np.float32), (words[real], features[real]))
        chunks.append(sparse.csr_matrix(entries, shape=(size, 1 << HASH_BITS)))
        bounds += (bounds[-1] + np.append(hashed["text_starts"][1:], size)).tolist()
    return Words(sparse.vstack(chunks, format="csr"), np.array(bounds))
