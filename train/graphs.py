"""Builds ONNX graphs from their text form."""

from collections.abc import Mapping
from typing import Any

import onnx
from numpy.typing import NDArray

_HEADER = '<ir_version: 9, opset_import: ["" : 18]>'


def build_graph(source: str, weights: Mapping[str, NDArray[Any]]) -> bytes:
    """Serialise a graph written in ONNX's text syntax, with the named arrays as its constants."""
    model = onnx.parser.parse_model(_HEADER + source)
    model.graph.initializer.extend(
        onnx.numpy_helper.from_array(array, name) for name, array in weights.items()
    )
    onnx.checker.check_model(model)
    serialised: bytes = model.SerializeToString()
    return serialised
