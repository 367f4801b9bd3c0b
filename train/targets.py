"""What a network is taught to say about each row: abuse, then categories, then signals."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from classifiers.taxonomy import AIMS, Category, Signal
from train.dataset import Example

CATEGORIES = tuple(Category)
SIGNALS = tuple(Signal)
OUTPUTS = 1 + len(CATEGORIES) + len(SIGNALS)

_BORDERLINE = 0.62
_SECONDARY_CATEGORY = 0.8  # a softer target, so that the main category ranks first
_CATEGORY_WEIGHT = 0.3
_COMMON_SIGNAL_WEIGHT = 0.4
_RARE_SIGNAL_WEIGHT = 2.0  # or the outputs would learn only that these are rare


def abuse_targets(rows: Sequence[Example]) -> NDArray[np.float32]:
    return np.array([_BORDERLINE if row.borderline else row.abusive for row in rows], np.float32)


def category_targets(rows: Sequence[Example]) -> NDArray[np.float32]:
    targets = np.zeros((len(rows), len(CATEGORIES)), np.float32)
    for target, row in zip(targets, rows, strict=True):
        for rank, category in enumerate(row.categories):
            target[CATEGORIES.index(category)] = _SECONDARY_CATEGORY if rank else 1
    return targets


def all_targets(rows: Sequence[Example]) -> NDArray[np.float32]:
    signals = [[signal in row.signals for signal in SIGNALS] for row in rows]
    columns = [abuse_targets(rows), category_targets(rows), np.array(signals, np.float32)]
    return np.column_stack(columns)


def target_weights(rows: Sequence[Example]) -> NDArray[np.float32]:
    """Say how much each of `all_targets` counts: nothing, where a row was not labelled for it."""
    weights = [
        [
            1,
            *[_CATEGORY_WEIGHT * bool(row.categories)] * len(CATEGORIES),
            *(_signal_weight(signal, row) for signal in SIGNALS),
        ]
        for row in rows
    ]
    return np.array(weights, np.float32)


def _signal_weight(signal: Signal, row: Example) -> float:
    if signal not in row.sought:
        return 0
    is_rare = signal in row.signals and signal not in AIMS
    return _RARE_SIGNAL_WEIGHT if is_rare else _COMMON_SIGNAL_WEIGHT
