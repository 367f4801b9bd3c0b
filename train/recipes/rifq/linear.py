"""The first stage: logistic regression on hashed features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from classifiers.hashing import HASH_BITS, hash_words
from train.graphs import build_graph

_FEATURES = 1 << HASH_BITS
_CHUNK = 5000

# Each feature has a weight and a squared scale. A text's score is the sum of its weights over the
# length of its vector.
_GRAPH = """
linear (int32[G, L] letter_features, int64[L] letter_words, int32[F, W] word_features,
        int64[W] word_texts, int64[N] text_starts) => (float[N, 1] scores) {
    letter_rows = Gather(table, letter_features)
    word_rows = Gather(table, word_features)
    letter_floats = Cast<to = 1>(letter_rows)
    word_floats = Cast<to = 1>(word_rows)
    by_letter = ReduceSum<keepdims = 0>(letter_floats, zero)
    own = ReduceSum<keepdims = 0>(word_floats, zero)
    letter_places = Unsqueeze(letter_words, one)
    by_word = ScatterND<reduction = "add">(own, letter_places, by_letter)
    blank = Gather(own, text_starts)
    word_places = Unsqueeze(word_texts, one)
    by_text = ScatterND<reduction = "add">(blank, word_places, by_word)
    total, squares = Split<axis = 1, num_outputs = 2>(by_text)
    padded = Add(squares, epsilon)
    length = Sqrt(padded)
    scaled = Div(total, length)
    scores = Add(scaled, bias)
}
"""


def count_features(texts: Sequence[str]) -> sparse.csr_matrix:
    """Count each hashed feature in each normalised text."""
    chunks = []
    for start in range(0, len(texts), _CHUNK):
        hashed = hash_words(texts[start : start + _CHUNK])
        letters, words, texts_of = (
            hashed["letter_features"],
            hashed["word_features"],
            hashed["word_texts"],
        )
        features = np.concatenate([letters.ravel(), words.ravel()])
        rows = np.concatenate(
            [np.tile(texts_of[hashed["letter_words"]], len(letters)), np.tile(texts_of, len(words))]
        )
        real = features != 0
        chunks.append(
            sparse.csr_matrix(
                (np.ones(real.sum(), np.float32), (rows[real], features[real])),
                shape=(len(hashed["text_starts"]), _FEATURES),
            )
        )
    return sparse.vstack(chunks, format="csr")


def train_linear(texts, labels, weights, C=10) -> bytes:
    counts = count_features(texts)
    seen = counts.getnnz(axis=0)
    scale = np.where(seen >= 2, np.log(len(texts) / (1 + seen)) + 1, 0).astype(np.float32) / 8
    length = np.sqrt(counts @ scale**2 + 1e-3)
    used = scale.nonzero()[0]
    x = sparse.diags(1 / length) @ counts[:, used] @ sparse.diags(scale[used])
    m = LogisticRegression(C=C, solver="liblinear", dual=True, tol=1e-2).fit(x, labels, weights)
    table = np.zeros((_FEATURES, 2), np.float16)
    table[used, 0] = m.coef_[0] * scale[used]
    table[:, 1] = scale**2
    return build_graph(
        _GRAPH,
        {
            "table": table,
            "zero": np.array([0]),
            "one": np.array([1]),
            "epsilon": np.float32(1e-3),
            "bias": m.intercept_.astype(np.float32),
        },
    )
