"""An encoder's featuriser, which cuts words into the pieces of its vocabulary."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray


class Pieces:
    """Numbers each text's pieces, padded with zeros. The table is a `tokenizers` definition."""

    def __init__(self, table: Mapping[str, Any]) -> None:
        from tokenizers import Tokenizer  # only models with an encoder pay for this import

        self._tokeniser = Tokenizer.from_buffer(orjson.dumps(table))

    def __call__(self, texts: Sequence[str]) -> dict[str, NDArray[np.int64]]:
        rows = [self._tokeniser.encode(text).ids for text in texts]
        pieces = np.zeros((len(rows), max(map(len, rows))), np.int64)
        for padded, row in zip(pieces, rows, strict=True):
            padded[: len(row)] = row
        return {"pieces": pieces}
