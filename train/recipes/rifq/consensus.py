"""Weighs the stages against each other on validation data, which also calibrates them."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from classifiers.manifest import Manifest, Stage
from classifiers.model import Model
from train.dataset import Example
from train.recipes.rifq.features import CATEGORIES, FEATURISER

LINEAR = "linear.onnx"
NETWORK = "network.onnx"
CATEGORY_VOTE = "categories.onnx"

_LONGEST_TEXT = 48
# Leaves the network a fifth of ordinary traffic, for 0.1 of macro-F1 on validation data.
_SETTLED_BELOW = -1.5


def combine(
    graphs: Mapping[str, bytes], validation: Sequence[Example], weights: NDArray[np.float64]
) -> Model:
    """Make one model of `LINEAR`, which comes first, and the other graphs."""
    voters = [name for name in graphs if name != CATEGORY_VOTE]
    manifest = Manifest(
        recipe="rifq",
        preprocessor="rifq",
        categories=CATEGORIES if len(graphs) > 1 else (),
        stages=tuple(Stage(graph=name, featuriser=FEATURISER) for name in graphs),
        longest_text=_LONGEST_TEXT,
    )
    scores = np.column_stack([_scores(manifest, name, graphs, validation) for name in voters])
    regression = LogisticRegression().fit(scores, [row.abusive for row in validation], weights)
    fitted = dict(zip(voters, regression.coef_[0].round(3).tolist(), strict=True))
    update = {
        "stages": tuple(
            Stage(graph=name, featuriser=FEATURISER, weight=fitted.get(name, 0)) for name in graphs
        ),
        "bias": round(float(regression.intercept_[0]), 3),
        "settled_below": _SETTLED_BELOW,
    }
    return Model(manifest.model_copy(update=update), graphs)


def _scores(
    manifest: Manifest, name: str, graphs: Mapping[str, bytes], rows: Sequence[Example]
) -> NDArray[np.float64]:
    stages = (Stage(graph=name, featuriser=FEATURISER),)
    alone = Model(manifest.model_copy(update={"stages": stages}), graphs)
    texts = [alone.preprocess(row.text) for row in rows]
    batches = (texts[start : start + 256] for start in range(0, len(texts), 256))
    return np.concatenate([alone.log_odds(batch)[:, 0] for batch in batches])
