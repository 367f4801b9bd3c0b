"""A pretrained encoder with Rifq's outputs on top, and its export as an eight-bit ONNX graph."""

import logging
import warnings
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging as transformers_logging

from classifiers.errors import InputError
from train.recipes.encoder.vocabulary import rebuild_vocabulary
from train.recipes.tracing import trace


class Encoder(nn.Module):
    """Scores a text from the average of its pieces' last states."""

    def __init__(self, base: str, layers: int | None, texts: Sequence[str], outputs: int) -> None:
        """Load the lowest `layers` of `base`, a hub name or a folder, for texts like these."""
        super().__init__()
        transformers_logging.set_verbosity_error()  # it reports each layer that is left out
        transformers_logging.disable_progress_bar()
        try:
            config = AutoConfig.from_pretrained(base)
            if layers:
                config.num_hidden_layers = min(config.num_hidden_layers, layers)
            self.body = AutoModel.from_pretrained(base, config=config, dtype=torch.float32)
            own_tokeniser = AutoTokenizer.from_pretrained(base)
        except (OSError, ValueError) as error:
            raise InputError(
                f"cannot load the encoder {base!r}: {str(error).splitlines()[0]} "
                "Give its name on huggingface.co, or its folder."
            ) from None
        vectors = self.body.get_input_embeddings().weight.detach()
        self.tokeniser, vectors = rebuild_vocabulary(own_tokeniser, vectors, texts)
        self.vectors = nn.Embedding(len(vectors), vectors.shape[1], _weight=vectors)
        self.body.set_input_embeddings(self.vectors)
        self.body.set_attn_implementation("eager")  # the fastest on a CPU, and it exports
        self.output = nn.Linear(config.hidden_size, outputs)
        self.eval()  # dropout slows a CPU by a quarter, so the trainer drops pieces instead

    def forward(self, pieces: Tensor) -> Tensor:
        real = (pieces > 0).long()
        states = self.body(input_ids=pieces, attention_mask=real).last_hidden_state
        scores: Tensor = self.output((states * real[:, :, None]).sum(1) / real.sum(1, keepdim=True))
        return scores

    def graph(self) -> bytes:
        with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
            exact, quantised = Path(folder, "exact.onnx"), Path(folder, "quantised.onnx")
            padded_example = torch.tensor([[2, 1, 1, 3], [2, 1, 3, 0]])
            trace(self, "pieces", padded_example, exact, any_length=True)
            logging.disable(logging.WARNING)  # its advice is for other kinds of graph
            try:
                # Seven bits for weights, since eight overflow on CPUs that lack VNNI.
                quantize_dynamic(
                    exact,
                    quantised,
                    ["MatMul", "Gather"],
                    per_channel=True,
                    reduce_range=True,
                    weight_type=QuantType.QInt8,
                )
            finally:
                logging.disable(logging.NOTSET)
            return quantised.read_bytes()
