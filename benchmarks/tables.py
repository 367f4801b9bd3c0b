"""Prints aggregates as Markdown."""

from collections.abc import Iterable, Sequence

from train.markdown import Cell, table


def print_table(headings: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    print(table(headings, rows), end="\n\n")


def share(outcomes: Iterable[bool], decimals: int = 2) -> str:
    listed = list(outcomes)
    found, total = sum(listed), len(listed)
    return f"{found / total:.{decimals}%} ({found:,} of {total:,})" if total else "-"
