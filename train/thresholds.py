"""Chooses a trained model's two thresholds."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from classifiers.classifier import Classifier
from classifiers.manifest import Thresholds
from classifiers.model import Model
from train.dataset import Example
from train.project_data import chat
from train.scoring import macro_f1

TOLERATED_REVIEWS = 0.1  # the share of everyday chat that a model may send to moderators
_TOLERATED_FALSE_ALARMS = 0.01  # the share of harmless rows on which the bot may act by itself
# With fewer validation rows of either class, the best threshold on them is mostly luck.
_FEWEST_ROWS_TO_TUNE = 50
_CANDIDATES = np.arange(20, 81) / 100
_SCORE_TOLERANCE = 0.002
_HIGHEST_TUNED_SURE = 0.99
_STEP = 0.001  # between the probabilities that a classifier gives


def with_thresholds(model: Model, validation: Sequence[Example]) -> Model:
    """Tune the thresholds if there are rows enough, but only ever raise the one for acting.

    A file that is small, easy or unlike chat says little about the innocent messages in a group,
    so tuning must also leave the project's everyday chat alone.
    """
    own = model.manifest.thresholds
    tuned = _tuned(model, validation) or own
    everyday = _probabilities(model, _everyday_chat())
    thresholds = Thresholds(
        unsure=max(tuned.unsure, min(own.unsure, _reached_by(everyday, TOLERATED_REVIEWS))),
        sure=max(tuned.sure, own.sure, _reached_by(everyday, _TOLERATED_FALSE_ALARMS)),
    )
    bars = {
        category: max(bar, thresholds.sure)
        for category, bar in model.manifest.sure_by_category.items()
    }
    return model.revised(thresholds=thresholds, sure_by_category=bars)


def everyday_false_alarms(model: Model) -> float:
    """Give the share of ordinary chat that a model finds abusive."""
    probabilities = _probabilities(model, _everyday_chat())
    return float(np.mean(probabilities >= model.manifest.thresholds.unsure))


def _tuned(model: Model, validation: Sequence[Example]) -> Thresholds | None:
    """Put `unsure` where macro-F1 peaks, and `sure` where false alarms become rare."""
    truth = np.array([row.abusive for row in validation])
    if min(truth.sum(), (~truth).sum()) < _FEWEST_ROWS_TO_TUNE:
        return None
    probabilities = _probabilities(model, validation)
    scores = np.array([macro_f1(truth, probabilities >= candidate) for candidate in _CANDIDATES])
    # The peak is flat and noisy, so take the middle of it.
    unsure = float(np.median(_CANDIDATES[scores >= scores.max() - _SCORE_TOLERANCE]))
    rare = float(np.quantile(probabilities[~truth], 1 - _TOLERATED_FALSE_ALARMS)) + _STEP
    sure = min(max(rare, unsure), _HIGHEST_TUNED_SURE)
    return Thresholds(unsure=round(unsure, 3), sure=round(sure, 3))


def _reached_by(probabilities: NDArray[np.float64], share: float) -> float:
    """Give the lowest threshold that at most this share of the probabilities reach."""
    highest_allowed = float(np.quantile(probabilities, 1 - share, method="higher"))
    return min(round(highest_allowed + _STEP, 3), 1.0)


def _probabilities(model: Model, rows: Sequence[Example]) -> NDArray[np.float64]:
    assessments = Classifier(model, cache_size=0).assess([row.text for row in rows])
    return np.array([each.probability for each in assessments])


@cache
def _everyday_chat() -> list[Example]:
    _, validation = chat()
    return [row for row in validation if row.kind == "everyday" and not row.abusive]
