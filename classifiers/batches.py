"""Cuts a list of texts into batches, which bounds memory however long or short the texts are."""

from collections.abc import Iterator, Sequence

_CHARACTERS_PER_TEXT = 16  # what a text costs beyond its length


def batches(texts: Sequence[str], characters: int) -> Iterator[Sequence[str]]:
    """Yield runs of the texts, ending each one when it reaches about this many characters."""
    start = size = 0
    for stop, text in enumerate(texts, 1):
        size += len(text) + _CHARACTERS_PER_TEXT
        if size >= characters or stop == len(texts):
            yield texts[start:stop]
            start, size = stop, 0
