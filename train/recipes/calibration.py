"""Turns a learner's scores into honest log-odds, from validation rows that may be very few."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize, minimize_scalar
from scipy.special import log_expit, log_softmax

from train.recipes.preparation import NO_CATEGORY

# In units of the scores' spread. A few unlucky rows must not flatten or invert a model's scores.
_LEAST_SLOPE = 0.1
_USUAL_SHARPNESS = 2.0


def fit_abuse_line(scores: NDArray[np.float64], abusive: NDArray[np.bool_]) -> tuple[float, float]:
    """Give Platt's slope and intercept, the intercept drawn towards the learner's own boundary."""
    positives, negatives = abusive.sum(), (~abusive).sum()
    if not positives or not negatives:
        return 1.0, 0.0
    targets = np.where(abusive, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    spread = _spread(scores)

    def loss(line: NDArray[np.float64]) -> float:
        odds = line[0] * scores / spread + line[1]
        fit = targets @ log_expit(odds) + (1 - targets) @ log_expit(-odds)
        return float(line[1] ** 2 / 2 - fit)

    slope, intercept = minimize(loss, [1, 0], bounds=[(_LEAST_SLOPE, None), (None, None)]).x
    return float(slope / spread), float(intercept)


def fit_sharpness(scores: NDArray[np.float64], category: NDArray[np.int64]) -> float:
    """Give the factor by which category scores are multiplied before a softmax."""
    usual = _USUAL_SHARPNESS / _spread(scores - scores.mean(axis=1, keepdims=True))
    (rows,) = (category != NO_CATEGORY).nonzero()

    def loss(log_ratio: float) -> float:
        shares = log_softmax(usual * np.exp(log_ratio) * scores, axis=1)
        return float(log_ratio**2 - shares[rows, category[rows]].sum())

    return float(usual * np.exp(minimize_scalar(loss, bounds=(-4, 4)).x))


def _spread(scores: NDArray[np.float64]) -> float:
    return float(np.sqrt(np.mean(scores**2))) or 1.0
