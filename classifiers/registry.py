"""The preprocessors and featurisers that a model's manifest may name."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from numpy.typing import NDArray

from classifiers.cleaning import CLEANERS
from classifiers.disguises import undisguise_all
from classifiers.hashing import hash_words
from classifiers.pieces import Pieces
from classifiers.vocabularies import BagOfWords, WordSequence

Preprocessor = Callable[[Iterable[str]], list[str]]
# Turns preprocessed texts into the inputs of a graph, by name.
Featuriser = Callable[[Sequence[str]], Mapping[str, NDArray[Any]]]

PREPROCESSORS: Mapping[str, Preprocessor] = {
    "rifq": undisguise_all,
    **CLEANERS,
}

# Each builds a featuriser from its stage's table: the parsed JSON, or None.
FEATURISERS: Mapping[str, Callable[[Any], Featuriser]] = {
    "hashed-words": lambda _table: hash_words,
    "bag-of-words": BagOfWords,
    "word-sequence": WordSequence,
    "pieces": Pieces,
}
