"""Converts fitted scikit-learn and XGBoost classifiers to one calibrated ONNX graph."""

from dataclasses import dataclass

import numpy as np
import onnx
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.special import expit
from skl2onnx import to_onnx
from sklearn.base import BaseEstimator
from sklearn.svm import LinearSVC

from train.graphs import IR_VERSION, OPSET
from train.recipes.neighbours import Neighbours
from train.recipes.preparation import NO_EVIDENCE

_OPSETS = {"": OPSET, "ai.onnx.ml": 3}
# Added to probabilities before their logarithm, since trees give exact zeros.
_FLOOR = 1e-3

_ABUSE = """
    harmless, abusive = Split<axis = 1, num_outputs = 2>(detector)
    margin = Sub(abusive, harmless)
    scaled = Mul(margin, slope)
    calibrated = Add(scaled, intercept)
    log_odds = Where(known, calibrated, no_evidence)
"""
_AS_LOG_ODDS = "abuse = Identity(log_odds)"
_AS_VOTE = """
    probability = Sigmoid(log_odds)
    abuse = Sub(probability, half)
"""
_ALONE = "scores = Identity(abuse)"
_WITH_CATEGORIES = """
    sharpened = Mul(categoriser, sharpness)
    shares = Softmax(sharpened)
    own = Add(shares, floor)
    others = Sub(ceiling, shares)
    odds = Div(own, others)
    categories = Log(odds)
    scores = Concat<axis = 1>(abuse, categories)
"""


def evidence(estimator: BaseEstimator, bags: csr_matrix) -> NDArray[np.float64]:
    """Give a column for each class: its log-probability, or its margin if there is none."""
    if hasattr(estimator, "predict_proba"):
        return np.log(np.asarray(estimator.predict_proba(bags), np.float64) + _FLOOR)
    margins: NDArray[np.float64] = estimator.decision_function(bags).astype(float)
    return np.stack([-margins, margins], axis=1) if margins.ndim == 1 else margins


@dataclass(frozen=True)
class Learnt:
    """A detector of abuse and perhaps a categoriser, each with its calibration."""

    detector: BaseEstimator
    slope: float
    intercept: float
    categoriser: BaseEstimator | None = None
    sharpness: float = 1.0

    def probabilities(self, bags: csr_matrix) -> NDArray[np.float64]:
        harmless, abusive = evidence(self.detector, bags).T
        calibrated = self.slope * (abusive - harmless) + self.intercept
        return np.asarray(expit(np.where(bags.getnnz(axis=1), calibrated, NO_EVIDENCE)))

    def graph(self, as_vote: bool = False) -> bytes:
        """Give a stage whose score of abuse is the log-odds or, as a vote, the probability - ½."""
        parts = [_evidence_graph(self.detector, "detector")]
        if self.categoriser is not None:
            parts.append(_evidence_graph(self.categoriser, "categoriser"))
        head = onnx.parser.parse_graph(f"""
            stage (float[N, {self.detector.n_features_in_}] bag, bool[N, 1] known)
                => (float[N, K] scores)
                <float slope = {{{self.slope:e}}}, float intercept = {{{self.intercept:e}}},
                 float sharpness = {{{self.sharpness:e}}}, float no_evidence = {{{NO_EVIDENCE}}},
                 float floor = {{{_FLOOR}}}, float ceiling = {{{1 + _FLOOR}}}, float half = {{0.5}}>
            {{
                {_ABUSE}
                {_AS_VOTE if as_vote else _AS_LOG_ODDS}
                {_ALONE if self.categoriser is None else _WITH_CATEGORIES}
            }}""")
        graph = onnx.helper.make_graph(
            [node for part in (*parts, head) for node in part.node],
            head.name,
            head.input,
            head.output,
            [constant for part in (*parts, head) for constant in part.initializer],
        )
        opsets = [onnx.helper.make_opsetid(*opset) for opset in _OPSETS.items()]
        model = onnx.helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION)
        serialised: bytes = model.SerializeToString()
        return serialised


def _evidence_graph(estimator: BaseEstimator, name: str) -> onnx.GraphProto:
    """Give the nodes that compute `evidence` of `bag`, and call the result `name`."""
    graph = onnx.compose.add_prefix_graph(_convert(estimator), f"{name}/", inplace=True)
    output, make_node = graph.output[-1].name, onnx.helper.make_node
    graph.node.insert(0, make_node("Identity", ["bag"], [graph.input[0].name]))
    if hasattr(estimator, "predict_proba"):
        graph.node.append(make_node("Add", [output, "floor"], [f"{name}/floored"]))
        graph.node.append(make_node("Log", [f"{name}/floored"], [name]))
    elif isinstance(estimator, LinearSVC) and len(estimator.classes_) == 2:
        graph.node.append(make_node("Neg", [output], [f"{name}/negated"]))
        graph.node.append(make_node("Concat", [f"{name}/negated", output], [name], axis=1))
    else:
        graph.node.append(make_node("Identity", [output], [name]))
    return graph


def _convert(estimator: BaseEstimator) -> onnx.GraphProto:
    """Give a graph from dense vectors whose last output is the probabilities or margins."""
    if isinstance(estimator, Neighbours):
        return estimator.graph()
    if hasattr(estimator, "get_booster"):
        return _convert_xgboost(estimator)
    sample = np.zeros((1, estimator.n_features_in_), np.float32)
    options = None if isinstance(estimator, LinearSVC) else {"zipmap": False}
    graph: onnx.GraphProto = to_onnx(estimator, sample, options=options, target_opset=_OPSETS).graph
    return graph


def _convert_xgboost(estimator: BaseEstimator) -> onnx.GraphProto:
    from onnxmltools import convert_xgboost
    from onnxmltools.convert.common.data_types import FloatTensorType

    inputs = [("X", FloatTensorType([None, estimator.n_features_in_]))]
    graph: onnx.GraphProto = convert_xgboost(estimator, initial_types=inputs).graph
    # XGBoost learnt from sparse vectors, whose zeros it took for missing values: 0 / 0 is NaN.
    graph.input[0].name = "dense"
    graph.node.insert(0, onnx.helper.make_node("Div", ["dense", "dense"], ["present"]))
    graph.node.insert(1, onnx.helper.make_node("Mul", ["dense", "present"], ["X"]))
    return graph
