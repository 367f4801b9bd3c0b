"""The shipped model's recipe: hashed n-grams, then a network for texts that they do not clear."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from classifiers.model import SHIPPED_MODEL, Model
from train.dataset import without
from train.project_data import chat, marked
from train.recipe import Job
from train.recipes.rifq.augmentation import augment
from train.recipes.rifq.consensus import CATEGORY_VOTE, LINEAR, NETWORK, combine
from train.recipes.rifq.context import embed, sweeten
from train.recipes.rifq.linear import train_abuse, train_categories

# The user's rows together weigh this much against the project's, unless they are very few.
_OWN_SHARE = 0.25
_HEAVIEST_ROW = 30


@dataclass(frozen=True)
class RifqRecipe:
    """Trains the n-gram stages on a community's rows and the project's chat corpus.

    The shipped network is kept as the second stage, so this needs no PyTorch and no download.
    `from_scratch` leaves out both it and the chat corpus.
    """

    from_scratch: bool = False

    def __call__(self, job: Job) -> Model:
        rows, validation = list(job.train), list(job.validation)
        kept, signals, bars = {}, {}, {}
        if not self.from_scratch:
            job.report("Adding the project's chat corpus")
            chat_train, chat_validation = (a + b for a, b in zip(chat(), marked(), strict=True))
            own = rows + validation
            derived = [
                *augment(chat_train, job.seed),
                *embed(chat_train[::4], chat_train, job.seed),
                *sweeten(chat_train[1::4], chat_train, job.seed),
            ]
            rows += without(chat_train + derived, own)
            validation += without(chat_validation, own)
            shipped = Model.load(SHIPPED_MODEL)
            kept[NETWORK] = shipped.read(shipped.manifest.stages[1].graph)
            signals, bars = shipped.manifest.signals, shipped.manifest.sure_by_category
        job.report("Fitting the n-gram stage")
        graphs = {LINEAR: train_abuse(rows, _weights(len(job.train), len(rows)), job.seed), **kept}
        if any(row.categories for row in job.train):
            job.report("Fitting the categories")
            graphs[CATEGORY_VOTE] = train_categories([r for r in rows if r.categories], job.seed)
        model = combine(graphs, validation, _weights(len(job.validation), len(validation)), signals)
        return model.revised(sure_by_category=bars)


def _weights(own: int, total: int) -> NDArray[np.float64]:
    """Weigh `total` rows, of which the first `own` are the user's."""
    weights = np.ones(total)
    weights[:own] = np.clip(_OWN_SHARE * (total - own) / own, 1, _HEAVIEST_ROW)
    return weights


RECIPES = {"rifq": RifqRecipe()}
