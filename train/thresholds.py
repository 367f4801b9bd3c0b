"""Chooses a model's two thresholds on validation data."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from classifiers.classifier import Classifier
from classifiers.manifest import Thresholds
from classifiers.model import Model
from train.dataset import Example

# The share of harmless validation rows on which the bot may act by itself.
TOLERATED_FALSE_ALARMS = 0.01

_CANDIDATES = np.arange(20, 81) / 100
_HIGHEST_SURE = 0.99
_SCORE_TOLERANCE = 0.002


def macro_f1(truth: NDArray[np.bool_], verdicts: NDArray[np.bool_]) -> float:
    errors = np.sum(truth != verdicts)
    hits = np.array([np.sum(truth & verdicts), np.sum(~truth & ~verdicts)])
    return float(np.mean(2 * hits / np.maximum(2 * hits + errors, 1)))


def with_thresholds(model: Model, validation: Sequence[Example]) -> Model:
    """Put `unsure` where macro-F1 peaks, and `sure` where false alarms become rare."""
    assessments = Classifier(model, cache_size=0).assess([row.text for row in validation])
    probabilities = np.array([assessment.probability for assessment in assessments])
    truth = np.array([row.abusive for row in validation])
    scores = np.array([macro_f1(truth, probabilities >= candidate) for candidate in _CANDIDATES])
    # The peak is flat and noisy, so take the middle of it.
    unsure = float(np.median(_CANDIDATES[scores >= scores.max() - _SCORE_TOLERANCE]))
    rare = float(np.quantile(probabilities[~truth], 1 - TOLERATED_FALSE_ALARMS)) + 0.001
    sure = min(max(rare, unsure), _HIGHEST_SURE)
    thresholds = Thresholds(unsure=round(unsure, 3), sure=round(sure, 3))
    return Model(model.manifest.model_copy(update={"thresholds": thresholds}), model.files)
