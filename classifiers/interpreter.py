"""From a model's log-odds to assessments, by the thresholds in its manifest."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from classifiers.assessment import Assessment
from classifiers.explanation import explain
from classifiers.manifest import Manifest
from classifiers.taxonomy import AIMS, Category, Signal

_DECIMALS = 3
# Most messages are harmless and have no signal, so they share these ready-made assessments.
_HARMLESS = [Assessment(step / 10**_DECIMALS) for step in range(10**_DECIMALS + 1)]


class Interpreter:
    """Reads the rows of log-odds that `Model` gives."""

    def __init__(self, manifest: Manifest) -> None:
        self._manifest = manifest
        self._floor = min([manifest.thresholds.unsure, *manifest.unsure_by_category.values()])
        self._signal_floors = np.array([each.unsure for each in manifest.signals.values()])
        self._sure_signal_floors = np.array([each.sure for each in manifest.signals.values()])

    def assessments(self, log_odds: NDArray[np.float64], plain: Sequence[str]) -> list[Assessment]:
        """`plain` holds each row's text, with its disguises undone."""
        probabilities = _probabilities(log_odds)
        steps = (probabilities[:, 0] * 10**_DECIMALS).round().astype(int)
        assessments = [_HARMLESS[step] for step in steps.tolist()]
        has_signal = self._reach(probabilities, self._signal_floors).any(axis=1)
        (rows,) = (has_signal | (probabilities[:, 0] >= self._floor)).nonzero()
        notable = probabilities[rows]
        signals = self._signals_over(notable, self._signal_floors)
        sure_signals = self._signals_over(notable, self._sure_signal_floors)
        for row, scores, found, sure in zip(
            rows.tolist(), notable.tolist(), signals, sure_signals, strict=True
        ):
            assessment = self._without_signals(plain[row], scores)
            aim = self._aim(scores) if assessment.abusive else None
            assessments[row] = _with_signals(assessment, aim, found, found & sure)
        return assessments

    def signals(self, log_odds: NDArray[np.float64]) -> list[frozenset[Signal]]:
        return self._signals_over(_probabilities(log_odds), self._signal_floors)

    def _reach(
        self, probabilities: NDArray[np.float64], floors: NDArray[np.float64]
    ) -> NDArray[np.bool_]:
        return probabilities[:, self._manifest.first_signal :] >= floors

    def _signals_over(
        self, probabilities: NDArray[np.float64], floors: NDArray[np.float64]
    ) -> list[frozenset[Signal]]:
        reached = self._reach(probabilities, floors).tolist()
        return [frozenset(compress(self._manifest.signals, row)) for row in reached]

    def _without_signals(self, plain: str, scores: Sequence[float]) -> Assessment:
        probability, manifest = scores[0], self._manifest
        if probability < self._floor:
            return Assessment(probability)
        if not any(map(str.isalpha, plain)):
            return _HARMLESS[0]
        by_category = dict(zip(manifest.categories, scores[1:], strict=False))
        categories, terms, emphasis = explain(plain.split(), by_category)

        def passes(bars: Mapping[Category, float], usual: float) -> bool:
            return any(probability >= bars.get(category, usual) for category in categories)

        if not passes(manifest.unsure_by_category, manifest.thresholds.unsure):
            return Assessment(probability)
        sure = passes(manifest.sure_by_category, manifest.thresholds.sure)
        return Assessment(probability, True, sure, categories, terms, emphasis)

    def _aim(self, scores: Sequence[float]) -> Signal | None:
        manifest = self._manifest
        by_signal = dict(zip(manifest.signals, scores[manifest.first_signal :], strict=True))
        return max(AIMS, key=by_signal.__getitem__) if by_signal else None


def borrow_signals(own: Assessment, lent: Assessment) -> Assessment:
    """Give one model's assessment the signals of another's."""
    return _with_signals(own, lent.aim, lent.signals, lent.sure_signals) if lent.signals else own


def _with_signals(
    found: Assessment, aim: Signal | None, signals: frozenset[Signal], sure: frozenset[Signal]
) -> Assessment:
    """Add the signals. Distress clears a text's abuse, unless it surely abuses someone else.

    People in despair often insult themselves.
    """
    at_others = found.sure and aim not in (None, Signal.AT_WRITER)
    if not found.abusive or (Signal.DISTRESS in signals and not at_others):
        return Assessment(found.probability, signals=signals, sure_signals=sure)
    return replace(found, aim=aim, signals=signals, sure_signals=sure)


def _probabilities(log_odds: NDArray[np.float64]) -> NDArray[np.float64]:
    return (0.5 + 0.5 * np.tanh(log_odds / 2)).round(_DECIMALS)
