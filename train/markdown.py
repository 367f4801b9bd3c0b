"""Markdown tables, padded so that they read as well in a terminal as on a page."""

from collections.abc import Iterable, Sequence

Cell = str | int | float | None


def table(headings: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    """Lay rows out with their first cells on the left and the others on the right."""
    grid = [list(headings), *([_cell(value) for value in row] for row in rows)]
    first, *widths = (max(3, *map(len, column)) for column in zip(*grid, strict=True))
    grid.insert(1, ["-" * first, *("-" * (width - 1) + ":" for width in widths)])
    lines = ([name.ljust(first), *map(str.rjust, cells, widths)] for name, *cells in grid)
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(value: Cell) -> str:
    if value is None:
        return "-"
    if isinstance(value, str):
        return value
    return f"{value:.3f}" if isinstance(value, float) else f"{value:,}"
