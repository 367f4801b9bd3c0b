"""Builds ONNX graphs from their text form."""

from collections.abc import Mapping
from typing import Any

import onnx
from numpy.typing import NDArray

IR_VERSION = 9
OPSET = 18
_HEADER = f'<ir_version: {IR_VERSION}, opset_import: ["" : {OPSET}]>'


def constants(**arrays: NDArray[Any]) -> list[onnx.TensorProto]:
    return [onnx.numpy_helper.from_array(array, name) for name, array in arrays.items()]


def build_graph(source: str, weights: Mapping[str, NDArray[Any]]) -> bytes:
    """Serialise a graph written in ONNX's text syntax, with the named arrays as its constants."""
    model = onnx.parser.parse_model(_HEADER + source)
    model.graph.initializer.extend(constants(**weights))
    onnx.checker.check_model(model)
    serialised: bytes = model.SerializeToString()
    return serialised
