"""Initialises the network's feature table from word vectors, which need no labels."""

from collections.abc import Sequence

import numpy as np
from gensim.models import FastText, KeyedVectors
from numpy.typing import NDArray
from sklearn.linear_model import Ridge

from classifiers.hashing import LONE_WORD_FEATURES
from classifiers.normaliser import normalise
from train.dataset import Example
from train.recipes.rifq.augmentation import DERIVED
from train.recipes.rifq.context import CONTEXT
from train.recipes.rifq.features import count_features

_VECTOR_LENGTH = 2.5  # about what the network's word vectors grow to by themselves


def learn_words(rows: Sequence[Example], width: int, seed: int) -> KeyedVectors:
    return FastText(
        [normalise(row.text).split() for row in rows if row.source not in {CONTEXT, DERIVED}],
        vector_size=width,
        sg=1,
        min_count=3,
        max_n=5,
        bucket=300_000,
        sample=1e-4,
        epochs=8,
        workers=1,
        seed=seed,
    ).wv


def starting_table(
    vectors: KeyedVectors, features: NDArray[np.int64], scale: NDArray[np.float32]
) -> NDArray[np.float32]:
    """Give feature vectors that add up to the word vectors."""
    targets = vectors.get_normed_vectors()
    targets -= targets.mean(axis=0)
    targets *= _VECTOR_LENGTH / np.linalg.norm(targets, axis=1, keepdims=True)
    words = [Example(word, False) for word in vectors.index_to_key]
    hashed = count_features(words, slice(LONE_WORD_FEATURES))
    counts = hashed.counts[hashed.bounds[1:] - 1][:, features]
    ridge = Ridge(alpha=0.1, fit_intercept=False, solver="sparse_cg", tol=0.02)
    table: NDArray[np.float32] = ridge.fit(counts.multiply(scale).tocsr(), targets).coef_.T
    return np.ascontiguousarray(table, np.float32)
