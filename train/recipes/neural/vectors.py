"""Word2vec vectors, trained on a job's texts or read from a file."""

import pickle
from collections import Counter
from collections.abc import Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from gensim.models import KeyedVectors, Word2Vec
from numpy.typing import NDArray

from classifiers.errors import InputError
from classifiers.registry import Preprocessor

_MOST_WORDS = 30_000
_WORDS_READ_FROM_FILE = 200_000
_SPREAD = 0.1


class Vectors(NamedTuple):
    """Words, and a matrix whose row 0 is for padding and whose row 1 is the first word's."""

    words: list[str]
    matrix: NDArray[np.float32]


def train_vectors(texts: Sequence[str], seed: int) -> Vectors:
    """Train CBOW with the dissertation's settings. More workers would make runs differ."""
    sentences = [text.split() for text in texts]
    vectors = Word2Vec(sentences, vector_size=300, window=3, min_count=1, seed=seed, workers=1).wv
    return _padded(vectors.index_to_key[:_MOST_WORDS], vectors.vectors[:_MOST_WORDS])


def load_vectors(path: Path, preprocess: Preprocessor, texts: Sequence[str], seed: int) -> Vectors:
    """Take the texts' words, then the file's commonest. A word that it lacks starts at random."""
    vectors = _read(path)
    rows: dict[str, int] = {}
    for row, word in enumerate(preprocess(vectors.index_to_key[:_WORDS_READ_FROM_FILE])):
        if len(forms := word.split()) == 1:
            rows.setdefault(forms[0], row)
    used = Counter(word for text in texts for word in text.split())
    if not used.keys() & rows.keys():
        raise InputError(f"{path} has none of the training rows' words; give Arabic vectors")
    words = list(islice(dict.fromkeys(chain(dict(used.most_common()), rows)), _MOST_WORDS))
    found = vectors.vectors[[rows[word] for word in words if word in rows]]
    shape = len(words), vectors.vector_size
    matrix = np.random.default_rng(seed).normal(found.mean(axis=0), found.std(), shape)
    matrix[[word in rows for word in words]] = found
    return _padded(words, matrix)


def _read(path: Path) -> KeyedVectors:
    # gensim would take a name that looks like a URL for one.
    name = str(path.resolve())
    try:
        if path.suffix == ".mdl":
            return Word2Vec.load(name).wv
        return KeyedVectors.load_word2vec_format(
            name, binary=".bin" in path.suffixes, limit=_WORDS_READ_FROM_FILE
        )
    except (OSError, EOFError, ValueError, AttributeError, pickle.UnpicklingError) as error:
        raise InputError(
            f"cannot read word vectors from {path} ({type(error).__name__}); "
            "give word2vec's text format, its binary format as .bin, or AraVec's .mdl"
        ) from error


def _padded(words: list[str], matrix: NDArray[np.floating]) -> Vectors:
    # Vectors from a small corpus all point one way, and their scale varies with the corpus.
    centred = matrix - matrix.mean(axis=0)
    scaled = centred * _SPREAD / (centred.std() or 1)
    return Vectors(words, np.pad(scaled, ((1, 0), (0, 0))).astype(np.float32))
