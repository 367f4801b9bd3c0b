"""The trained network as an ONNX graph, with its feature table in eight bits."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classifiers.hashing import HASH_BITS, LONE_WORD_FEATURES, LONGEST_GRAM
from train.graphs import build_graph

_CLIPPED_SHARE = 1e-5
_GRAMS = LONGEST_GRAM - 1  # that start at each letter

# Word vectors are summed end to end, then laid out by step and text. The GRU gives zeros past a
# text's end, which the Relu after pooling makes harmless.
#
# Three steps take the form that onnxruntime runs fastest, which saves a third of the time: slots
# are looked up in one flat list, rows are added up by multiplying them with ones, and pooling is
# over a middle axis.
_GRAPH = """
network (int32[G, L] letter_features, int64[L] letter_words, int32[F, W] word_features,
         int64[W] word_texts, int64[N] text_starts) => (float[N, K] scores) {
    listed_features = Reshape(letter_features, one_list)
    letter_slots = GatherElements(slots, listed_features)
    letter_rows = Gather(table, letter_slots)
    rows_by_gram = Reshape(letter_rows, a_row_a_gram)
    letter_sums = MatMulInteger(gram_ones, rows_by_gram)
    by_letter = Reshape(letter_sums, vectors)

    lone_features = Slice(word_features, zero, lone)
    word_slots = Gather(slots, lone_features)
    word_rows = Gather(table, word_slots)
    rows_by_feature = Flatten(word_rows)
    word_sums = MatMulInteger(lone_ones, rows_by_feature)
    own = Reshape(word_sums, vectors)

    letter_places = Unsqueeze(letter_words, one)
    sums = ScatterND<reduction = "add">(own, letter_places, by_letter)
    by_word = Cast<to = 1>(sums)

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

    wrapped_states = Unsqueeze(states, zero)
    peaks = ReduceMax<keepdims = 0>(wrapped_states, one)
    peaks_by_text = Transpose<perm = [2, 0, 1, 3]>(peaks)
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
        "one_list": np.array([-1]),
        "a_row_a_gram": np.array([_GRAMS, -1]),
        "vectors": np.array([-1, table.shape[1]]),
        "gram_ones": np.ones((1, _GRAMS), np.uint8),
        "lone_ones": np.ones((1, LONE_WORD_FEATURES), np.uint8),
        "first_step": np.array(0),
        "stride": np.array(1),
    }
    return build_graph(_GRAPH % constants["state_weights"].shape[2], constants)
