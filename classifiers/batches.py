"""Cuts texts into batches, which bounds memory however long or short they are."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

BATCH_SIZE = 1024

Item = TypeVar("Item")


def batches(
    items: Iterable[Item],
    characters: int,
    *,
    size: int = BATCH_SIZE,
    length: Callable[[Any], int] = len,
) -> Iterator[list[Item]]:
    """Yield each batch as soon as it has `size` items, or its `length`s reach `characters`."""
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += length(item)
        if len(batch) == size or total >= characters:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
