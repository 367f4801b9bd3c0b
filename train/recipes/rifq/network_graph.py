"""The trained network as an ONNX graph, with its feature table in eight bits."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classifiers.hashing import HASH_BITS, LONE_WORD_FEATURES
from train.graphs import build_graph
from train.recipes.rifq.features import SUM_BY_WORD

_CLIPPED_SHARE = 1e-5

# Word vectors are summed end to end, then laid out by step and text. The GRU gives zeros past a
# text's end, which the Relu after pooling makes harmless.
_GRAPH = """
network (int32[G, L] letter_features, int64[L] letter_words, int32[F, W] word_features,
         int64[W] word_texts, int64[N] text_starts) => (float[N, K] scores) {
    lone_features = Slice(word_features, zero, lone)
    letter_slots = Gather(slots, letter_features)
    word_slots = Gather(slots, lone_features)
    %s

    word_count = Shape(word_texts)
    later_starts = Slice(text_starts, one, word_count)
    text_ends = Concat<axis = 0>(later_starts, word_count)
    lengths = Sub(text_ends, text_starts)
    longest = ReduceMax<keepdims = 0>(lengths)
    steps = Range(first_step, longest, stride)
    step_column = Unsqueeze(steps, one)
    positions = Add(step_column, text_starts)
    wrapped = Mod(positions, word_count)
    padded = Gather(by_word, wrapped)
    gru_lengths = Cast<to = 6>(lengths)
    states = GRU<direction = "bidirectional", hidden_size = %d, linear_before_reset = 1>(
        padded, input_weights, state_weights, gate_biases, gru_lengths)

    peaks = ReduceMax<keepdims = 0>(states, zero)
    peaks_by_text = Transpose<perm = [1, 0, 2]>(peaks)
    flat = Flatten(peaks_by_text)
    pooled = Relu(flat)
    mixed = Gemm<transB = 1>(pooled, hidden_weight, hidden_bias)
    hidden = Relu(mixed)
    both = Add(pooled, hidden)
    scores = Gemm<transB = 1>(both, output_weight, output_bias)
}
"""


def network_graph(
    features: NDArray[np.int64],
    table: NDArray[np.float32],
    parameters: Mapping[str, NDArray[np.float32]],
) -> bytes:
    """Build the graph from each feature's vector and the network's PyTorch parameters."""

    def gates(name: str) -> NDArray[np.float32]:
        """Stack both directions, with PyTorch's reset and update gates in ONNX's order."""
        directions = (np.split(parameters[f"{way}.{name}_l0"], 3) for way in ("onward", "backward"))
        return np.array([np.concatenate([update, reset, new]) for reset, update, new in directions])

    unit = np.float32(np.quantile(np.abs(table), 1 - _CLIPPED_SHARE) / 127)
    quantised = np.clip(np.round(table / unit), -127, 127).astype(np.int8)
    slots = np.zeros(1 << HASH_BITS, np.int32)
    slots[features] = 1 + np.arange(len(features))
    constants: dict[str, NDArray[Any]] = {
        "slots": slots,
        "table": np.pad(quantised, ((1, 0), (0, 0))),  # row 0 is for features never met
        "input_weights": gates("weight_ih") * unit,
        "state_weights": gates("weight_hh"),
        "gate_biases": np.concatenate([gates("bias_ih"), gates("bias_hh")], axis=1),
        **{
            f"{layer}_{part}": parameters[f"{layer}.{part}"]
            for layer in ("hidden", "output")
            for part in ("weight", "bias")
        },
        "zero": np.array([0]),
        "one": np.array([1]),
        "lone": np.array([LONE_WORD_FEATURES]),
        "first_step": np.array(0),
        "stride": np.array(1),
    }
    return build_graph(_GRAPH % (SUM_BY_WORD, constants["state_weights"].shape[2]), constants)
