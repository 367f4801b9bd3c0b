"""k-nearest neighbours, exported with its training vectors kept sparse."""

from typing import Self

import numpy as np
import onnx
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import normalize

from train.graphs import constants

_LEAST_WEIGHT = 1e-6

_GRAPH = """
neighbours (float[N, V] X) => (float[N, K] probabilities) {
    unit = LpNormalization(X)
    similarities = Scan<num_scan_inputs = 1, body = each (float[V] query) => (float[M] cosines) {
        shared = Gather(query, columns)
        products = Mul(shared, values)
        cosines = ScatterElements<reduction = "add">(blank, rows, products)
    }>(unit)
    nearest, which = TopK(similarities, count)
    weights = Add(nearest, least_weight)
    votes = Gather(classes, which)
    totals = Einsum<equation = "nk,nkc->nc">(weights, votes)
    probabilities = LpNormalization<p = 1>(totals)
}
"""


def _similarity(distances: NDArray[np.float32]) -> NDArray[np.float32]:
    return 1 - distances + _LEAST_WEIGHT


class Neighbours(KNeighborsClassifier):  # type: ignore[misc]
    """Neighbours vote by cosine similarity, so a row that shares no word has no say."""

    def __init__(self, n_neighbors: int = 5) -> None:
        super().__init__(n_neighbors, metric="cosine", weights=_similarity)

    def fit(self, bags: csr_matrix, labels: NDArray[np.int64]) -> Self:
        super().fit(bags, labels)
        self.vectors_ = normalize(bags).tocoo()
        self.labels_ = labels
        return self

    def graph(self) -> onnx.GraphProto:
        graph = onnx.parser.parse_graph(_GRAPH)
        graph.initializer.extend(
            constants(
                classes=np.eye(len(self.classes_), dtype=np.float32)[self.labels_],
                count=np.array([self.n_neighbors]),
                least_weight=np.array(_LEAST_WEIGHT, np.float32),
            )
        )
        scan = next(node for node in graph.node if node.op_type == "Scan")
        onnx.helper.get_node_attr_value(scan, "body").initializer.extend(
            constants(
                rows=self.vectors_.row,
                columns=self.vectors_.col,
                values=self.vectors_.data,
                blank=np.zeros(len(self.labels_), np.float32),
            )
        )
        return graph
