"""Trains any scikit-learn classifier on a bag of words, as a stage of a model."""

import warnings
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer

from classifiers.errors import InputError
from classifiers.manifest import Manifest, Stage
from classifiers.model import Model
from classifiers.vocabularies import word_grams
from train.recipe import Job
from train.recipes.calibration import fit_abuse_line, fit_sharpness
from train.recipes.conversion import Learnt, evidence
from train.recipes.preparation import NO_CATEGORY, Prepared, TextOptions

_TABLE = "terms.json"
_LONGEST_TEXT = 100


@dataclass(frozen=True)
class Bags:
    """A job's texts as sparse vectors."""

    prepared: Prepared
    vectoriser: TfidfVectorizer
    train: csr_matrix
    validation: csr_matrix

    def learn(self, estimator: BaseEstimator, seed: int, sampler: Any = None) -> Learnt:
        """Fit one copy of `estimator` to detect abuse, and another to tell its categories apart.

        A `sampler` from imbalanced-learn evens out the detector's training rows.
        """
        train, validation, categories = self.prepared
        vectors, labels = self.train, train.abusive.astype(int)
        if sampler:
            vectors, labels = sampler.fit_resample(vectors, labels)
        detector = _fit(estimator, vectors, labels, seed)
        known = self.validation.getnnz(axis=1) > 0
        scores = evidence(detector, self.validation)
        line = fit_abuse_line((scores[:, 1] - scores[:, 0])[known], validation.abusive[known])
        if not categories:
            return Learnt(detector, *line)
        named = train.category != NO_CATEGORY
        categoriser = _fit(estimator, self.train[named], train.category[named], seed)
        sharpness = fit_sharpness(evidence(categoriser, self.validation), validation.category)
        return Learnt(detector, *line, categoriser, sharpness)


@dataclass(frozen=True, kw_only=True)
class BagOptions(TextOptions):
    """The options of every recipe that counts words."""

    features: str = "tfidf"
    ngrams: tuple[int, int] = (1, 1)
    # ONNX's classifiers take dense vectors, so a larger vocabulary is slower to serve.
    most_terms: int = 50_000

    def vectorise(self, job: Job) -> Bags:
        prepared = self.prepare(job)
        weighted = self.features == "tfidf"
        vectoriser = TfidfVectorizer(
            analyzer=partial(word_grams, shortest=self.ngrams[0], longest=self.ngrams[1]),
            max_features=self.most_terms,
            use_idf=weighted,
            norm="l2" if weighted else None,
            dtype=np.float32,
        )
        try:
            train = vectoriser.fit_transform(prepared.train.texts)
        except ValueError:
            raise InputError(
                f"no training row has {self.ngrams[0]} words; give shorter --ngrams"
            ) from None
        return Bags(prepared, vectoriser, train, vectoriser.transform(prepared.validation.texts))

    def assemble(self, recipe: str, bags: Bags, graphs: dict[str, tuple[bytes, float]]) -> Model:
        """Make a model of named graphs and their weights, all fed by one vocabulary."""
        table = {
            "terms": bags.vectoriser.get_feature_names_out().tolist(),
            "ngrams": self.ngrams,
            "idf": bags.vectoriser.idf_ if bags.vectoriser.use_idf else None,
        }
        manifest = Manifest(
            recipe=recipe,
            preprocessor=self.preprocessor,
            categories=bags.prepared.categories,
            stages=tuple(
                Stage(graph=f"{name}.onnx", featuriser="bag-of-words", table=_TABLE, weight=weight)
                for name, (_, weight) in graphs.items()
            ),
            longest_text=_LONGEST_TEXT,
        )
        files = {f"{name}.onnx": graph for name, (graph, _) in graphs.items()}
        files[_TABLE] = orjson.dumps(table, option=orjson.OPT_SERIALIZE_NUMPY)
        return Model(manifest, files)


def _fit(
    estimator: BaseEstimator, bags: csr_matrix, labels: NDArray[np.int64], seed: int
) -> BaseEstimator:
    estimator = clone(estimator)
    settings = estimator.get_params()
    if "random_state" in settings:
        estimator.set_params(random_state=seed)
    if "n_neighbors" in settings:
        estimator.set_params(n_neighbors=min(settings["n_neighbors"], len(labels)))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return estimator.fit(bags, labels)
