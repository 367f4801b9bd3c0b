"""Logistic regression on hashed features: the fast first stage, and a vote on categories."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from classifiers.taxonomy import Signal
from train.dataset import Example
from train.graphs import build_graph
from train.recipes.rifq.features import count_features
from train.targets import category_targets

_CATEGORY_BITS = 17  # a column for each category, so fewer rows
_ABUSE_STRENGTH = 8.0
_CATEGORY_STRENGTH = 10.0
_LEAST_SQUARED_LENGTH = 3.0  # keeps one faint word from deciding a short text
_NEVER = -10.0
_BORDERLINE_WEIGHT = 0.5
# Harmless texts with these must reach the network too, so the first stage has a column for them.
_URGENT_SIGNALS = frozenset({Signal.DISTRESS, Signal.EXPOSURE, Signal.BARBED})
_URGENT_HEAD_START = 1.5  # log-odds, since they are rare and a miss is far worse than a second look

# A row of the table is a feature's weights and then its squared scale. Summed over a text, they
# give the dot products and the squared length of its vector.
_GRAPH = """
linear (int32[G, L] letter_features, int64[L] letter_words, int32[F, W] word_features,
        int64[W] word_texts, int64[N] text_starts) => (float[N, K] scores) {
    letter_slots = BitwiseAnd(letter_features, mask)
    word_slots = BitwiseAnd(word_features, mask)
    letter_rows = Gather(table, letter_slots)
    word_rows = Gather(table, word_slots)
    letter_floats = Cast<to = 1>(letter_rows)
    word_floats = Cast<to = 1>(word_rows)
    by_letter = ReduceSum<keepdims = 0>(letter_floats, zero)
    own = ReduceSum<keepdims = 0>(word_floats, zero)
    letter_places = Unsqueeze(letter_words, one)
    by_word = ScatterND<reduction = "add">(own, letter_places, by_letter)
    zeros = Gather(own, text_starts)
    word_places = Unsqueeze(word_texts, one)
    by_text = ScatterND<reduction = "add">(zeros, word_places, by_word)
    products, squares = Split<axis = 1>(by_text, widths)
    padded = Add(squares, least)
    length = Sqrt(padded)
    scaled = Div(products, length)
    scores = Add(scaled, bias)
}
"""


def train_abuse(rows: Sequence[Example], weights: NDArray[np.float64], seed: int) -> bytes:
    """Give a graph that scores abuse, and then any urgent signal."""
    counts = count_features(rows).by_text()
    abusive = np.array([row.abusive for row in rows])
    urgent = np.array([not row.signals.isdisjoint(_URGENT_SIGNALS) for row in rows])
    weights = weights * [_BORDERLINE_WEIGHT if row.borderline else 1 for row in rows]
    # Scaling a feature by how much it leans to one class is Wang and Manning's NB-SVM.
    leaning = np.abs(_leaning(counts, abusive, weights))
    if urgent.any():
        leaning = np.maximum(leaning, _leaning(counts, urgent, weights) / 2)
    targets = np.column_stack([abusive, urgent])
    scale = _rarity(counts) * leaning
    table, bias = _fit(counts, scale, targets, weights, _ABUSE_STRENGTH, seed)
    bias[1] += _URGENT_HEAD_START
    return _graph(table, bias)


def _leaning(
    counts: sparse.csr_matrix, chosen: NDArray[np.bool_], weights: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Give the log of how much commoner each feature is in the chosen rows than in the others."""
    inside, outside = (1 + counts.sign().T @ (weights * side) for side in (chosen, ~chosen))
    ratio: NDArray[np.float64] = inside / inside.sum() * outside.sum() / outside
    return np.log(ratio)


def train_categories(rows: Sequence[Example], seed: int) -> bytes:
    """Give a graph that scores each category, from rows that all have some."""
    counts = count_features(rows).by_text()
    slots = (counts.data, counts.indices % (1 << _CATEGORY_BITS), counts.indptr)
    counts = sparse.csr_matrix(slots, shape=(len(rows), 1 << _CATEGORY_BITS))
    counts.sum_duplicates()
    no_opinion_on_abuse = np.zeros(len(rows))
    targets = np.column_stack([no_opinion_on_abuse, category_targets(rows)]) > 0
    weights = np.ones(len(rows))
    return _graph(*_fit(counts, _rarity(counts), targets, weights, _CATEGORY_STRENGTH, seed))


def _rarity(counts: sparse.csr_matrix) -> NDArray[np.float64]:
    """Give inverse document frequencies from 0 to 1, and 0 to a feature met only once."""
    texts, seen = counts.shape[0], counts.getnnz(axis=0)
    seen[0] = 0
    return np.where(seen > 1, np.log(1 + texts / np.maximum(seen, 1)) / np.log(texts), 0)


def _fit(
    counts: sparse.csr_matrix,
    scale: NDArray[np.float64],
    targets: NDArray[np.bool_],
    weights: NDArray[np.float64],
    strength: float,
    seed: int,
) -> tuple[NDArray[np.float16], NDArray[np.float32]]:
    """Give the graph's table, and a bias for each column of `targets`."""
    (used,) = scale.nonzero()
    lengths = np.sqrt(counts @ scale**2 + _LEAST_SQUARED_LENGTH)
    vectors = sparse.diags(1 / lengths) @ counts[:, used] @ sparse.diags(scale[used])
    heads = targets.shape[1]
    table = np.zeros((len(scale), heads + 1), np.float16)
    table[:, heads] = scale**2
    bias = np.full(heads, _NEVER, np.float32)
    for head, target in enumerate(targets.T):
        if target.all():
            bias[head] = -_NEVER
        elif target.any() and used.size:
            regression = LogisticRegression(
                C=strength, solver="liblinear", dual=True, tol=0.1, max_iter=1000, random_state=seed
            ).fit(vectors, target, weights)
            table[used, head] = regression.coef_[0] * scale[used]
            bias[head] = regression.intercept_[0]
    return table, bias


def _graph(table: NDArray[np.float16], bias: NDArray[np.float32]) -> bytes:
    constants: dict[str, NDArray[Any]] = {
        "table": table,
        "bias": bias,
        "mask": np.array(len(table) - 1, np.int32),
        "widths": np.array([len(bias), 1]),
        "least": np.array(_LEAST_SQUARED_LENGTH, np.float32),
        "zero": np.array([0]),
        "one": np.array([1]),
    }
    return build_graph(_GRAPH, constants)
