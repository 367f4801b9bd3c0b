"""The path that every recipe takes: split, train, set thresholds, score."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from time import process_time

import numpy as np
from numpy.typing import NDArray

from classifiers.classifier import Classifier
from classifiers.errors import InputError
from classifiers.manifest import Thresholds
from classifiers.model import Model
from classifiers.normaliser import normalise
from train.corpus import Splits
from train.dataset import Example, distinct, fingerprint
from train.project_data import chat
from train.recipe import Job, Recipe
from train.scoring import ABUSIVE, HARMLESS, Scores, score
from train.thresholds import TOLERATED_FALSE_ALARMS, with_thresholds

FEWEST_ROWS = 10  # of each class
TOLERATED_REVIEWS = 0.1  # the share of everyday chat that a model may send to moderators
_VALIDATION_SHARE = 0.15
_FEWEST_HELD_OUT = 2  # of each class, in each held-out part
# With fewer validation rows of either class, the best threshold on them is mostly luck.
_ROWS_TO_TUNE_THRESHOLDS = 50
_STEP = 0.001  # between the probabilities that a classifier gives


@dataclass(frozen=True)
class Outcome:
    """A trained model, and how it did on the test part. Times are CPU seconds."""

    model: Model
    scores: Scores
    training_seconds: float
    prediction_seconds: float


def divide(examples: Sequence[Example], test_share: float, seed: int) -> Splits:
    """Drop repeats and split each class in proportion, however the rows are ordered or spelt."""
    if len({row.abusive for row in examples}) == 1:
        only, other = (ABUSIVE, HARMLESS) if examples[0].abusive else (HARMLESS, ABUSIVE)
        raise InputError(f"one class only: every row is labelled {only}; add {other} rows too")
    rows = sorted(distinct(examples), key=lambda row: fingerprint(f"{seed} {normalise(row.text)}"))
    harmless, abusive = ([row for row in rows if row.abusive == side] for side in (False, True))
    if min(len(harmless), len(abusive)) < FEWEST_ROWS:
        raise InputError(
            f"too few rows: {len(abusive)} abusive and {len(harmless)} harmless, not counting "
            f"repeats; give at least {FEWEST_ROWS} of each, and a few hundred for a good model"
        )
    parts = Splits([], [], [])
    for side in (harmless, abusive):
        test = _held_out(side, test_share)
        validation = test + _held_out(side[test:], _VALIDATION_SHARE)
        if len(side) - validation < _FEWEST_HELD_OUT:
            raise InputError("too few rows are left to train on; give a smaller --test-share")
        parts.test.extend(side[:test])
        parts.validation.extend(side[test:validation])
        parts.train.extend(side[validation:])
    return parts


def _held_out(rows: Sequence[Example], share: float) -> int:
    return max(_FEWEST_HELD_OUT, round(share * len(rows)))


def run(recipe: Recipe, parts: Splits, seed: int, report: Callable[[str], None]) -> Outcome:
    started = process_time()
    model = recipe(Job(parts.train, parts.validation, seed, report))
    return finish(model, parts, process_time() - started)


def finish(model: Model, parts: Splits, training_seconds: float = 0.0) -> Outcome:
    """Set a trained model's thresholds on the validation part, and score it on the test part."""
    model = _tuned(model, parts.validation)
    started = process_time()
    assessments = Classifier(model, cache_size=0).assess([row.text for row in parts.test])
    prediction_seconds = process_time() - started
    return Outcome(model, score(parts.test, assessments), training_seconds, prediction_seconds)


def everyday_false_alarms(model: Model) -> float:
    """Give the share of ordinary chat that a model finds abusive."""
    return float(np.mean(_on_everyday_chat(model) >= model.manifest.thresholds.unsure))


def _tuned(model: Model, validation: Sequence[Example]) -> Model:
    """Tune the thresholds if there are rows enough, but only ever raise the one for acting.

    A file that is small, easy or unlike chat says little about the innocent messages in a group,
    so tuning must also leave the project's everyday chat alone.
    """
    own = tuned = model.manifest.thresholds
    abusive = sum(row.abusive for row in validation)
    if min(abusive, len(validation) - abusive) >= _ROWS_TO_TUNE_THRESHOLDS:
        tuned = with_thresholds(model, validation).manifest.thresholds
    everyday = _on_everyday_chat(model)
    thresholds = Thresholds(
        unsure=max(tuned.unsure, min(own.unsure, _passed_by(everyday, TOLERATED_REVIEWS))),
        sure=max(tuned.sure, own.sure, _passed_by(everyday, TOLERATED_FALSE_ALARMS)),
    )
    return Model(model.manifest.model_copy(update={"thresholds": thresholds}), model.files)


def _passed_by(probabilities: NDArray[np.float64], share: float) -> float:
    highest_allowed = float(np.quantile(probabilities, 1 - share, method="higher"))
    return min(round(highest_allowed + _STEP, 3), 1.0)


def _on_everyday_chat(model: Model) -> NDArray[np.float64]:
    assessments = Classifier(model, cache_size=0).assess(_everyday_chat())
    return np.array([each.probability for each in assessments])


@cache
def _everyday_chat() -> list[str]:
    _, validation = chat()
    return [row.text for row in validation if row.kind == "everyday" and not row.abusive]
