"""Texts in, assessments out, with a bounded cache in front of the model."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from threading import Lock
from typing import Self

import numpy as np
from cachetools import FIFOCache
from numpy.typing import NDArray

from classifiers.assessment import Assessment
from classifiers.explanation import explain
from classifiers.languages import is_foreign
from classifiers.manifest import Thresholds
from classifiers.model import SHIPPED_MODEL, Model
from classifiers.normaliser import normalise
from classifiers.windows import windows

DEFAULT_CACHE_SIZE = 20_000

_BATCH_CHARACTERS = 32_000  # bounds memory however long the texts are
_CHARACTERS_PER_TEXT = 16  # or however short
_DECIMALS = 3
_CLEARLY_ABUSIVE = 2.0  # log-odds at which a window adds its categories to the worst one's
# Most messages are harmless, and these cover every harmless verdict.
_HARMLESS = [Assessment(step / 10**_DECIMALS) for step in range(10**_DECIMALS + 1)]


def _batches(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    start = size = 0
    for stop, text in enumerate(texts, 1):
        size += len(text) + _CHARACTERS_PER_TEXT
        if size >= _BATCH_CHARACTERS or stop == len(texts):
            yield texts[start:stop]
            start, size = stop, 0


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
        for batch in _batches(new):
            judged = self._judge(batch)
            known.update(zip(batch, judged, strict=True))
            if self._cache.maxsize:
                with self._lock:
                    self._cache.update(zip(map(hash, batch), judged, strict=True))
        return [known[text] for text in texts]

    def _judge(self, texts: Sequence[str]) -> list[Assessment]:
        cleaned = list(map(self.model.preprocess, texts))
        probabilities = (0.5 + 0.5 * np.tanh(self._log_odds(cleaned) / 2)).round(_DECIMALS)
        steps = (probabilities[:, 0] * 10**_DECIMALS).round().astype(int)
        assessments = [_HARMLESS[step] for step in steps.tolist()]
        for row in (probabilities[:, 0] >= self.thresholds.unsure).nonzero()[0].tolist():
            text = texts[row]
            plain = cleaned[row] if self.model.preprocess is normalise else normalise(text)
            assessments[row] = self._describe(text, plain, *probabilities[row].tolist())
        return assessments

    def _log_odds(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """Score short texts whole, and each long one as the worst of its windows."""
        longest = self.model.manifest.longest_text
        pieces = list(texts)
        long_texts = []
        for row, text in enumerate(texts):
            if longest and text.count(" ") >= longest:
                discounts = windows(text, longest)
                long_texts.append((row, len(pieces), list(discounts.values())))
                pieces[row] = ""
                pieces += discounts
        scores = self.model.log_odds(pieces)
        for row, first, amounts in long_texts:
            own = scores[first : first + len(amounts)]
            own[:, 0] -= amounts
            worst = own[:, 0].max()
            scores[row] = own[own[:, 0] >= min(worst, _CLEARLY_ABUSIVE)].max(axis=0)
        return scores[: len(texts)]

    def _describe(
        self, text: str, plain: str, probability: float, *categories: float
    ) -> Assessment:
        if not any(map(str.isalpha, plain)):
            return _HARMLESS[0]
        by_category = dict(zip(self.model.manifest.categories, categories, strict=True))
        found, terms, emphasis = explain(plain.split(), by_category)
        if is_foreign(text):
            # The model is guessing, so at most a moderator is asked, and only over a listed term.
            if not terms:
                return _HARMLESS[0]
            return Assessment(self.thresholds.unsure, True, False, found, terms, emphasis)
        sure = probability >= self.thresholds.sure
        return Assessment(probability, True, sure, found, terms, emphasis)
