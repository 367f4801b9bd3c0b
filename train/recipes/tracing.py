"""Exports a PyTorch network as an ONNX graph."""

import warnings
from io import BytesIO
from pathlib import Path

import torch

from train.graphs import OPSET


def trace(
    network: torch.nn.Module,
    input_name: str,
    example: torch.Tensor,
    out: Path | BytesIO,
    *,
    any_length: bool = False,
) -> None:
    """Write a graph for any number of texts, each as long as the example's unless `any_length`."""
    input_axes = {0: "texts", 1: "length"} if any_length else {0: "texts"}
    # The tracing exporter warns that it is old, but the newer one needs another package.
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            (example,),
            out,  # type: ignore[arg-type]
            input_names=[input_name],
            output_names=["scores"],
            dynamic_axes={input_name: input_axes, "scores": {0: "texts"}},
            opset_version=OPSET,
            dynamo=False,
        )
