"""Deals weighted rows into a network's batches."""

import numpy as np
from numpy.typing import NDArray


def draw_batches(
    weights: NDArray[np.float64],
    lengths: NDArray[np.int64],
    size: int,
    jitter: float,
    random: np.random.Generator,
) -> list[NDArray[np.int64]]:
    """Give one epoch: each row about as often as its weight, in batches of similar length.

    `jitter` is how far, as a share, lengths may differ in a batch. Less wastes less on padding.
    """
    times = (weights + random.random(len(weights))).astype(int)
    drawn = np.repeat(np.arange(len(times)), times)
    drawn = drawn[np.argsort(np.log(lengths[drawn]) + random.normal(0, jitter, len(drawn)))]
    starts = random.permutation(np.arange(0, len(drawn), size))
    return [drawn[start : start + size] for start in starts]
