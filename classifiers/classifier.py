"""Texts in, assessments out, with a bounded cache in front of the model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import Self

import numpy as np
from numpy.typing import NDArray

from classifiers.assessment import Assessment
from classifiers.batches import batches
from classifiers.disguises import undisguise_all
from classifiers.explanation import explain
from classifiers.manifest import Thresholds
from classifiers.model import SHIPPED_MODEL, Model
from classifiers.recent import RecentDict
from classifiers.taxonomy import AIMS, Category, Signal
from classifiers.windows import score_in_windows

DEFAULT_CACHE_SIZE = 20_000

_BATCH_CHARACTERS = 100_000
_DECIMALS = 3
# Most messages are harmless and have no signal, so they share these ready-made assessments.
_HARMLESS = [Assessment(step / 10**_DECIMALS) for step in range(10**_DECIMALS + 1)]


def _probabilities(log_odds: NDArray[np.float64]) -> NDArray[np.float64]:
    return (0.5 + 0.5 * np.tanh(log_odds / 2)).round(_DECIMALS)


class Classifier:
    """Assesses texts. Threads may share one."""

    def __init__(
        self, model: Model, cache_size: int = DEFAULT_CACHE_SIZE, signaller: Self | None = None
    ) -> None:
        """`signaller` gives the signals, for a model that has none of its own."""
        self.model = model
        self._signaller = signaller
        self._first_signal = 1 + len(model.manifest.categories)
        self._floor = min([self.thresholds.unsure, *model.manifest.unsure_by_category.values()])
        self._signal_floors = np.array([each.unsure for each in model.manifest.signals.values()])
        # Keyed on the text's salted hash, so that the cache holds nobody's words.
        self._cache: RecentDict[int, Assessment] = RecentDict(cache_size)
        self._lock = Lock()

    @classmethod
    def load(cls, folder: Path | None = None, cache_size: int = DEFAULT_CACHE_SIZE) -> Self:
        """Load a model folder, or by default the shipped model.

        A model that has no signals of its own uses the shipped model's.
        """
        model = Model.load(folder or SHIPPED_MODEL)
        borrows = folder and not model.manifest.signals
        return cls(model, cache_size, cls.load(cache_size=0) if borrows else None)

    @property
    def thresholds(self) -> Thresholds:
        return self.model.manifest.thresholds

    def assess(self, texts: Sequence[str]) -> list[Assessment]:
        """Assess each text on its own. Batches are much cheaper than single calls."""
        with self._lock:
            known = {text: self._cache[key] for text in texts if (key := hash(text)) in self._cache}
        new = [text for text in dict.fromkeys(texts) if text not in known]
        for batch in batches(new, _BATCH_CHARACTERS):
            assessments = self._assess_batch(batch)
            known.update(zip(batch, assessments, strict=True))
            with self._lock:
                self._cache.keep_all(zip(map(hash, batch), assessments, strict=True))
        return [known[text] for text in texts]

    def signals(self, texts: Sequence[str]) -> list[frozenset[Signal]]:
        """Return each text's signals, even if it looks ordinary. This is slower than `assess`."""
        if self._signaller:
            return self._signaller.signals(texts)
        cleaned = self.model.preprocess(texts)
        rows = (
            row
            for batch in batches(cleaned, _BATCH_CHARACTERS)
            for row in _probabilities(score_in_windows(self.model, batch, thorough=True)).tolist()
        )
        return [self._with_signals(_HARMLESS[0], row).signals for row in rows]

    def _assess_batch(self, texts: Sequence[str]) -> list[Assessment]:
        cleaned = self.model.preprocess(texts)
        plain = cleaned if self.model.preprocess is undisguise_all else undisguise_all(texts)
        probabilities = _probabilities(score_in_windows(self.model, cleaned))
        steps = (probabilities[:, 0] * 10**_DECIMALS).round().astype(int)
        assessments = [_HARMLESS[step] for step in steps.tolist()]
        suspect = probabilities[:, 0] >= self._floor
        has_signal = (probabilities[:, self._first_signal :] >= self._signal_floors).any(axis=1)
        for row in (suspect | has_signal).nonzero()[0].tolist():
            scores = probabilities[row].tolist()
            if suspect[row]:
                assessments[row] = self._as_abuse(plain[row], scores)
            assessments[row] = self._with_signals(assessments[row], scores)
        if self._signaller:
            return list(map(_borrow_signals, assessments, self._signaller.assess(texts)))
        return assessments

    def _as_abuse(self, plain: str, scores: Sequence[float]) -> Assessment:
        if not any(map(str.isalpha, plain)):
            return _HARMLESS[0]
        probability, manifest = scores[0], self.model.manifest
        by_category = dict(zip(manifest.categories, scores[1:], strict=False))
        categories, terms, emphasis = explain(plain.split(), by_category)

        def passes(bars: Mapping[Category, float], usual: float) -> bool:
            return any(probability >= bars.get(category, usual) for category in categories)

        if not passes(manifest.unsure_by_category, self.thresholds.unsure):
            return Assessment(probability)
        sure = passes(manifest.sure_by_category, self.thresholds.sure)
        return Assessment(probability, True, sure, categories, terms, emphasis)

    def _with_signals(self, assessment: Assessment, scores: Sequence[float]) -> Assessment:
        thresholds = self.model.manifest.signals
        if not thresholds:
            return assessment
        by_signal: Mapping[Signal, float] = dict(
            zip(thresholds, scores[self._first_signal :], strict=True)
        )
        found = [each for each in by_signal if by_signal[each] >= thresholds[each].unsure]
        return _spare_the_distressed(
            replace(
                assessment,
                aim=max(AIMS, key=by_signal.__getitem__) if assessment.abusive else None,
                signals=frozenset(found),
                sure_signals=frozenset(
                    each for each in found if by_signal[each] >= thresholds[each].sure
                ),
            )
        )


def _borrow_signals(own: Assessment, lent: Assessment) -> Assessment:
    if not lent.signals:
        return own
    aim = lent.aim if own.abusive else None
    return _spare_the_distressed(
        replace(own, aim=aim, signals=lent.signals, sure_signals=lent.sure_signals)
    )


def _spare_the_distressed(assessment: Assessment) -> Assessment:
    """Clear the abuse from a text that shows distress, unless it surely abuses someone else.

    People in despair often insult themselves.
    """
    at_others = assessment.sure and assessment.aim not in (None, Signal.AT_WRITER)
    if Signal.DISTRESS not in assessment.signals or at_others:
        return assessment
    return Assessment(
        assessment.probability, signals=assessment.signals, sure_signals=assessment.sure_signals
    )
