"""The dissertation's recipes: word2vec vectors read by a convolutional or recurrent network."""

from dataclasses import dataclass
from io import BytesIO
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import orjson
import torch

from classifiers.manifest import Manifest, Stage
from classifiers.model import Model
from classifiers.registry import PREPROCESSORS
from classifiers.taxonomy import Category
from classifiers.vocabularies import WordSequence
from train.recipe import Job
from train.recipes.calibration import fit_abuse_line, fit_sharpness
from train.recipes.neural.fitting import Rows, fit, predict
from train.recipes.neural.networks import READERS, Calibrated, Network
from train.recipes.neural.vectors import Vectors, load_vectors, train_vectors
from train.recipes.preparation import Part, TextOptions
from train.recipes.tracing import trace

_GRAPH, _TABLE = "network.onnx", "words.json"
# A network reads this many words at a time, enough for most training rows, in steps of eight.
_LENGTH_STEP, _SHORTEST, _LONGEST = 8, 16, 64
_ROWS_THAT_FIT = 0.95


class Trained(NamedTuple):
    """A network, its featuriser's table and the categories that it scores."""

    network: Calibrated
    table: dict[str, Any]
    categories: tuple[Category, ...]


@dataclass(frozen=True, kw_only=True)
class NeuralRecipe(TextOptions):
    """One network. Its word vectors go on learning with it."""

    name: str
    vectors: Path | None = None
    epochs: int = 10
    batch_size: int = 50

    def __call__(self, job: Job) -> Model:
        return self.export(self.fit(job))

    def fit(self, job: Job) -> Trained:
        train, validation, categories = self.prepare(job)
        vectors = self._word_vectors(train.texts, job)
        table = {"words": vectors.words, "length": _length(train.texts)}
        torch.manual_seed(job.seed)
        network = Network(self.name, torch.from_numpy(vectors.matrix), len(categories))
        train_rows, validation_rows = (_rows(part, table) for part in (train, validation))
        fit(network, train_rows, validation_rows, self.epochs, self.batch_size, job.report)
        scores = predict(network, validation_rows.words).double().numpy()
        known = validation_rows.words.any(dim=1).numpy()
        line = fit_abuse_line(scores[known, 0], validation.abusive[known])
        sharpness = fit_sharpness(scores[:, 1:], validation.category) if categories else 1.0
        return Trained(Calibrated(network, *line, sharpness).eval(), table, categories)

    def export(self, trained: Trained) -> Model:
        length = trained.table["length"]
        graph = BytesIO()
        trace(trained.network, "words", torch.ones(1, length, dtype=torch.int64), graph)
        manifest = Manifest(
            recipe=self.name,
            preprocessor=self.preprocessor,
            categories=trained.categories,
            stages=(Stage(graph=_GRAPH, featuriser="word-sequence", table=_TABLE),),
            longest_text=length,
        )
        return Model(manifest, {_GRAPH: graph.getvalue(), _TABLE: orjson.dumps(trained.table)})

    def _word_vectors(self, texts: list[str], job: Job) -> Vectors:
        if self.vectors is None:
            job.report("Training word2vec")
            return train_vectors(texts, job.seed)
        job.report(f"Reading {self.vectors}")
        return load_vectors(self.vectors, PREPROCESSORS[self.preprocessor], texts, job.seed)


def _length(texts: list[str]) -> int:
    usual = np.quantile([len(text.split()) for text in texts], _ROWS_THAT_FIT)
    return min(max(ceil(usual / _LENGTH_STEP) * _LENGTH_STEP, _SHORTEST), _LONGEST)


def _rows(part: Part, table: dict[str, Any]) -> Rows:
    words = WordSequence(table)(part.texts)["words"]
    return Rows(*map(torch.from_numpy, (words, part.abusive, part.category)))


RECIPES = {
    **{name: NeuralRecipe(name=name) for name in READERS},
    "cnn-lstm": NeuralRecipe(name="cnn-lstm", batch_size=128),
}
