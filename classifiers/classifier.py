"""Texts in, assessments out, with a bounded cache in front of the model."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, chain
from pathlib import Path
from threading import Lock
from typing import Self

import numpy as np
from cachetools import FIFOCache

from classifiers.assessment import Assessment
from classifiers.explanation import explain
from classifiers.languages import is_foreign
from classifiers.manifest import Thresholds
from classifiers.model import SHIPPED_MODEL, Model
from classifiers.normaliser import normalise
from classifiers.taxonomy import Category
from classifiers.windows import windows

DEFAULT_CACHE_SIZE = 20_000

_BATCH_SIZE = 256
_DECIMALS = 3
# Most messages are harmless, and these cover every harmless verdict.
_HARMLESS = [Assessment(step / 10**_DECIMALS) for step in range(10**_DECIMALS + 1)]


class Classifier:
    """Judges texts. Threads may share one."""

    def __init__(self, model: Model, cache_size: int = DEFAULT_CACHE_SIZE) -> None:
        self.model = model
        # Keyed on the text's salted hash, so that the cache holds nobody's words.
        self._cache: FIFOCache[int, Assessment] = FIFOCache(cache_size)
        self._lock = Lock()

    @classmethod
    def load(cls, folder: Path | None = None, cache_size: int = DEFAULT_CACHE_SIZE) -> Self:
        """Load a model folder, or the shipped model."""
        return cls(Model.load(folder or SHIPPED_MODEL), cache_size)

    @property
    def thresholds(self) -> Thresholds:
        return self.model.manifest.thresholds

    def assess(self, texts: Sequence[str]) -> list[Assessment]:
        """Judge each text on its own. Batches are much cheaper than single calls."""
        with self._lock:
            known = {text: self._cache[key] for text in texts if (key := hash(text)) in self._cache}
        new = [text for text in dict.fromkeys(texts) if text not in known]
        for start in range(0, len(new), _BATCH_SIZE):
            batch = new[start : start + _BATCH_SIZE]
            judged = self._judge(batch)
            known.update(zip(batch, judged, strict=True))
            if self._cache.maxsize:
                with self._lock:
                    self._cache.update(zip(map(hash, batch), judged, strict=True))
        return [known[text] for text in texts]

    def _judge(self, texts: Sequence[str]) -> list[Assessment]:
        manifest = self.model.manifest
        cleaned = list(map(self.model.preprocess, texts))
        pieces = [windows(text, manifest.longest_text) for text in cleaned]
        scores = self.model.log_odds(list(chain.from_iterable(pieces)))
        probabilities = (0.5 + 0.5 * np.tanh(scores / 2)).round(_DECIMALS)
        bounds = [0, *accumulate(map(len, pieces))]
        worst = np.maximum.reduceat(probabilities[:, 0], bounds[:-1]).tolist()
        unsure = manifest.thresholds.unsure
        assessments = []
        for row, probability in enumerate(worst):
            if probability < unsure:
                assessments.append(_HARMLESS[round(probability * 10**_DECIMALS)])
                continue
            own = probabilities[bounds[row] : bounds[row + 1]]
            found = own[own[:, 0] >= min(probability, manifest.thresholds.sure), 1:].max(axis=0)
            categories = dict(zip(manifest.categories, found.tolist(), strict=True))
            assessments.append(self._describe(texts[row], probability, categories))
        return assessments

    def _describe(
        self, text: str, probability: float, categories: Mapping[Category, float]
    ) -> Assessment:
        words = normalise(text).split()
        if not any(map(str.isalpha, "".join(words))):
            return _HARMLESS[0]
        found, terms, emphasis = explain(words, categories)
        if is_foreign(text):
            # The model is guessing, so at most a moderator is asked, and only over a listed term.
            if not terms:
                return _HARMLESS[0]
            return Assessment(self.thresholds.unsure, True, False, found, terms, emphasis)
        sure = probability >= self.thresholds.sure
        return Assessment(probability, True, sure, found, terms, emphasis)
