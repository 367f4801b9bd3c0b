"""The trained network as an ONNX graph, with its feature table in eight bits."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classifiers.hashing import HASH_BITS, LONE_WORD_FEATURES, LONGEST_GRAM
from train.graphs import build_graph

_CLIPPED_SHARE = 1e-5
_SHUT = -1e3  # an input that closes a gate
_GRAMS = LONGEST_GRAM - 1  # that start at each letter

# Word vectors are summed, and the GRU reads all the texts as one sequence, so that none is padded.
# Around each text are reset steps, whose one extra input makes the GRU forget. They come in pairs,
# since one alone leaves a trace that can change a score's last decimal.
#
# Slots are looked up in one flat list, and rows are added up by multiplying them with ones, because
# onnxruntime runs these forms several times faster than the obvious ones.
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
    text_count = Shape(text_starts)
    word_limit = Squeeze(word_count)
    word_numbers = Range(first_word, word_limit, stride)
    pairs_before = Add(word_texts, one)
    resets_before = Mul(pairs_before, two)
    word_steps = Add(word_numbers, resets_before)
    last_step = ReduceMax(word_steps)
    step_count = Add(last_step, three)
    steps_shape = Concat<axis = 0>(step_count, one)
    resets = Expand(reset, steps_shape)
    not_resets = Pad(by_word, one_more_column)
    step_places = Unsqueeze(word_steps, one)
    steps = ScatterND(resets, step_places, not_resets)
    sequence = Unsqueeze(steps, one)
    states = GRU<direction = "bidirectional", hidden_size = %d, linear_before_reset = 1>(
        sequence, input_weights, state_weights, gate_biases)

    by_step = Flatten(states)
    word_states = Gather(by_step, word_steps)
    pooled_shape = Concat<axis = 0>(text_count, both_widths)
    floor = ConstantOfShape(pooled_shape)
    text_places = Unsqueeze(word_texts, one)
    pooled = ScatterND<reduction = "max">(floor, text_places, word_states)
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
    width, input_biases = table.shape[1], gates("bias_ih")
    constants: dict[str, NDArray[Any]] = {
        "slots": slots,
        "table": np.pad(quantised, ((1, 0), (0, 0))),  # row 0 is for features never met
        "input_weights": np.dstack([gates("weight_ih") * unit, _reset_weights(input_biases)]),
        "state_weights": gates("weight_hh"),
        "gate_biases": np.concatenate([input_biases, gates("bias_hh")], axis=1),
        **{
            f"{layer}_{part}": parameters[f"{layer}.{part}"]
            for layer in ("hidden", "output")
            for part in ("weight", "bias")
        },
        "zero": np.array([0]),
        "one": np.array([1]),
        "two": np.array([2]),
        "three": np.array([3]),
        "lone": np.array([LONE_WORD_FEATURES]),
        "one_list": np.array([-1]),
        "a_row_a_gram": np.array([_GRAMS, -1]),
        "vectors": np.array([-1, width]),
        "gram_ones": np.ones((1, _GRAMS), np.uint8),
        "lone_ones": np.ones((1, LONE_WORD_FEATURES), np.uint8),
        "reset": np.eye(1, width + 1, width, np.float32),
        "one_more_column": np.array([0, 0, 0, 1]),
        "both_widths": np.array([2 * width]),
        "first_word": np.array(0),
        "stride": np.array(1),
    }
    return build_graph(_GRAPH % width, constants)


def _reset_weights(input_biases: NDArray[np.float32]) -> NDArray[np.float32]:
    """Give weights that close the update and reset gates, and cancel the new state's bias."""
    update, reset, new = np.split(input_biases, 3, axis=1)
    return np.hstack([np.full_like(update, _SHUT), np.full_like(reset, _SHUT), -new])
