"""Texts in, assessments out, with a bounded cache in front of the model."""

from collections.abc import Sequence
from pathlib import Path
from threading import Lock
from typing import Self

from classifiers.assessment import Assessment
from classifiers.batches import batches
from classifiers.disguises import undisguise_all
from classifiers.interpreter import Interpreter, borrow_signals
from classifiers.manifest import Thresholds
from classifiers.model import SHIPPED_MODEL, Model
from classifiers.recent import RecentDict
from classifiers.taxonomy import Signal
from classifiers.windows import score_in_windows, signals_in_windows

DEFAULT_CACHE_SIZE = 20_000

_BATCH_CHARACTERS = 100_000


class Classifier:
    """Assesses texts. Threads may share one."""

    def __init__(
        self, model: Model, cache_size: int = DEFAULT_CACHE_SIZE, signaller: Self | None = None
    ) -> None:
        """`signaller` gives the signals, for a model that has none of its own."""
        self.model = model
        self._signaller = signaller
        self._interpreter = Interpreter(model.manifest)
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
        found = []
        for batch in batches(texts, _BATCH_CHARACTERS):
            log_odds = signals_in_windows(self.model, self.model.preprocess(batch))
            found += self._interpreter.signals(log_odds)
        return found

    def _assess_batch(self, texts: Sequence[str]) -> list[Assessment]:
        cleaned = self.model.preprocess(texts)
        plain = cleaned if self.model.preprocess is undisguise_all else undisguise_all(texts)
        assessments = self._interpreter.assessments(score_in_windows(self.model, cleaned), plain)
        if self._signaller:
            return list(map(borrow_signals, assessments, self._signaller.assess(texts)))
        return assessments
