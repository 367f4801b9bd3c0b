"""Weighs the stages against each other on validation data, which also calibrates them."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from classifiers.manifest import Manifest, Stage, Thresholds
from classifiers.model import Model
from classifiers.taxonomy import Signal
from train.dataset import Example
from train.recipes.rifq.features import FEATURISER
from train.targets import CATEGORIES

LINEAR = "linear.onnx"
NETWORK = "network.onnx"
CATEGORY_VOTE = "categories.onnx"

LONGEST_TEXT = 48
_SETTLED_BELOW = -2.0


def combine(
    graphs: Mapping[str, bytes],
    validation: Sequence[Example],
    weights: NDArray[np.float64],
    signals: Mapping[Signal, Thresholds],
) -> Model:
    """Make one model of `LINEAR`, which comes first, and the other fast graphs."""
    manifest = Manifest(
        recipe="rifq",
        preprocessor="rifq",
        categories=CATEGORIES if len(graphs) > 1 else (),
        signals=dict(signals),
        stages=tuple(Stage(graph=name, featuriser=FEATURISER) for name in graphs),
        settled_below=_SETTLED_BELOW,
        longest_text=LONGEST_TEXT,
    )
    return calibrated(manifest, graphs, validation, weights)


def calibrated(
    manifest: Manifest,
    files: Mapping[str, bytes],
    validation: Sequence[Example],
    weights: NDArray[np.float64] | None = None,
) -> Model:
    """Fit the weight of each of a manifest's stages, and its bias."""
    voters = [stage for stage in manifest.stages if stage.graph != CATEGORY_VOTE]
    scores = np.column_stack([_log_odds(stage, files, validation) for stage in voters])
    regression = LogisticRegression().fit(scores, [row.abusive for row in validation], weights)
    by_stage = dict(zip(voters, regression.coef_[0].round(3).tolist(), strict=True))
    bias = round(float(regression.intercept_[0]), 3)
    stages = tuple(
        stage.model_copy(update={"weight": by_stage.get(stage, 0)}) for stage in manifest.stages
    )
    return Model(manifest.model_copy(update={"stages": stages, "bias": bias}), files)


def _log_odds(
    stage: Stage, files: Mapping[str, bytes], rows: Sequence[Example]
) -> NDArray[np.float64]:
    """Score rows by one stage alone."""
    model = Model(Manifest(recipe="rifq", preprocessor="rifq", stages=(stage,)), files)
    return model.log_odds(model.preprocess(row.text for row in rows))[:, 0]
