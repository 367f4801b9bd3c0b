"""Scores a model's verdicts against labels. It needs no training library."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nlargest, nsmallest
from operator import attrgetter
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from classifiers.assessment import Assessment
from classifiers.taxonomy import Category
from train.dataset import Example
from train.labelled import LabelledFile

HARMLESS = "harmless"
ABUSIVE = "abusive"


@dataclass(frozen=True)
class ClassScores:
    """How well one class is found."""

    precision: float
    recall: float
    f1: float
    rows: int


@dataclass(frozen=True)
class Classification:
    """Scores over classes. Macro means are over the classes that the labels hold."""

    accuracy: float
    macro_precision: float
    macro_recall: float
    macro_f1: float
    classes: dict[str, ClassScores]
    confusion: dict[str, dict[str, int]]  # by label, then by verdict


@dataclass(frozen=True)
class Rates:
    """What one threshold catches, of the abusive rows and of the harmless ones."""

    threshold: float
    recall: float
    false_alarm_rate: float


@dataclass(frozen=True)
class Scores(Classification):
    """A model's scores on two classes, and on categories if the rows have any."""

    rows: int
    recall: float
    false_alarm_rate: float
    sure_recall: float  # these two count only the verdicts that the bot acts on by itself
    sure_false_alarm_rate: float
    roc_auc: float | None  # None when the rows are all of one class
    roc: list[Rates]
    categories: Classification | None


@dataclass(frozen=True)
class Mistake:
    """A row that the model got wrong."""

    line: int
    text: str
    probability: float


@dataclass(frozen=True)
class WorstErrors:
    """The rows of each class about which a model is most surely wrong."""

    false_alarms: list[Mistake]
    misses: list[Mistake]


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def classification(
    labels: Sequence[str], verdicts: Sequence[str], order: Sequence[str]
) -> Classification:
    pairs = Counter(zip(labels, verdicts, strict=True))
    labelled, given = Counter(labels), Counter(verdicts)
    names = [str(name) for name in order if labelled[name] or given[name]]
    classes = {
        name: ClassScores(
            _share(pairs[name, name], given[name]),
            _share(pairs[name, name], labelled[name]),
            _share(2 * pairs[name, name], labelled[name] + given[name]),
            labelled[name],
        )
        for name in names
        if labelled[name]
    }
    return Classification(
        sum(pairs[name, name] for name in names) / len(labels),
        fmean(each.precision for each in classes.values()),
        fmean(each.recall for each in classes.values()),
        fmean(each.f1 for each in classes.values()),
        classes,
        {label: {verdict: pairs[label, verdict] for verdict in names} for label in classes},
    )


def macro_f1(truth: NDArray[np.bool_], verdicts: NDArray[np.bool_]) -> float:
    """Score two classes alone, quickly enough to try many thresholds."""
    errors = np.sum(truth != verdicts)
    hits = np.array([np.sum(truth & verdicts), np.sum(~truth & ~verdicts)])
    return float(np.mean(2 * hits / np.maximum(2 * hits + errors, 1)))


def score(examples: Sequence[Example], assessments: Sequence[Assessment]) -> Scores:
    truth = np.array([row.abusive for row in examples])
    flagged = np.array([each.abusive for each in assessments])
    sure = np.array([each.sure for each in assessments])
    labels, verdicts = (np.where(side, ABUSIVE, HARMLESS).tolist() for side in (truth, flagged))
    two_classes = classification(labels, verdicts, [HARMLESS, ABUSIVE])
    roc = _roc(truth, np.array([each.probability for each in assessments]))
    main = [each.categories[0] if each.abusive else None for each in assessments]
    has_categories = any(row.categories for row in examples)
    return Scores(
        **vars(two_classes),
        rows=len(examples),
        recall=_rate(flagged, truth),
        false_alarm_rate=_rate(flagged, ~truth),
        sure_recall=_rate(sure, truth),
        sure_false_alarm_rate=_rate(sure, ~truth),
        roc_auc=_area(roc) if roc else None,
        roc=roc,
        categories=score_categories(examples, main) if has_categories else None,
    )


def score_categories(
    examples: Sequence[Example], verdicts: Sequence[Category | None]
) -> Classification:
    """Score the main category, or None for harmless, on rows that are not abuse of unknown kind."""
    pairs = [
        (row.categories[0] if row.abusive else HARMLESS, verdict or HARMLESS)
        for row, verdict in zip(examples, verdicts, strict=True)
        if row.categories or not row.abusive
    ]
    labels, given = zip(*pairs, strict=True)
    return classification(labels, given, [HARMLESS, *Category])


def worst_errors(file: LabelledFile, assessments: Sequence[Assessment], count: int) -> WorstErrors:
    false_alarms: list[Mistake] = []
    misses: list[Mistake] = []
    for line, row, verdict in zip(file.lines, file.examples, assessments, strict=True):
        if verdict.abusive != row.abusive:
            mistake = Mistake(line, row.text, verdict.probability)
            (misses if row.abusive else false_alarms).append(mistake)
    probability = attrgetter("probability")
    return WorstErrors(
        nlargest(count, false_alarms, probability), nsmallest(count, misses, probability)
    )


def _rate(verdicts: NDArray[np.bool_], among: NDArray[np.bool_]) -> float:
    return _share(int(verdicts[among].sum()), int(among.sum()))


def _roc(truth: NDArray[np.bool_], probabilities: NDArray[np.float64]) -> list[Rates]:
    if truth.all() or not truth.any():
        return []
    negated, steps = np.unique(-probabilities, return_inverse=True)
    recalls, false_alarms = (
        (np.bincount(steps, among).cumsum() / among.sum()).tolist() for among in (truth, ~truth)
    )
    return list(map(Rates, (-negated).tolist(), recalls, false_alarms))


def _area(roc: Sequence[Rates]) -> float:
    recalls = [0.0, *(point.recall for point in roc)]
    return float(np.trapezoid(recalls, [0.0, *(point.false_alarm_rate for point in roc)]))
