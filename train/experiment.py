"""The path that every recipe takes: split, train, set thresholds, score."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from time import process_time

from classifiers.classifier import Classifier
from classifiers.errors import InputError
from classifiers.model import Model
from classifiers.normaliser import normalise
from train.corpus import Splits
from train.dataset import Example, distinct, fingerprint
from train.recipe import Job, Recipe
from train.scoring import ABUSIVE, HARMLESS, Scores, score
from train.thresholds import with_thresholds

_FEWEST_ROWS = 10  # of each class
_VALIDATION_SHARE = 0.15
_FEWEST_HELD_OUT = 2  # of each class, in each held-out part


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
    if min(len(harmless), len(abusive)) < _FEWEST_ROWS:
        raise InputError(
            f"too few rows: {len(abusive)} abusive and {len(harmless)} harmless, not counting "
            f"repeats; give at least {_FEWEST_ROWS} of each, and a few hundred for a good model"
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
    model = with_thresholds(model, parts.validation)
    started = process_time()
    assessments = Classifier(model, cache_size=0).assess([row.text for row in parts.test])
    prediction_seconds = process_time() - started
    return Outcome(model, score(parts.test, assessments), training_seconds, prediction_seconds)
