"""Labels that a language model gave to rows by reading them, stored by the rows' fingerprints."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Self

from classifiers.tables import Column, read_table
from classifiers.taxonomy import AIMS, Category, Signal
from train.data_files import DATA, columns
from train.dataset import Example, fingerprint, parse_categories

LABELS = DATA / "labels"
ALL_SIGNALS = frozenset(Signal)

_HARMLESS = "harmless"
_DISPUTED = "disputed"
_BORDERLINE = "borderline"
# The signals that each round of labelling looked for. A later round overrules an earlier one.
_ROUNDS = {
    "corpora": frozenset[Signal](),
    "aims": frozenset({*AIMS, Signal.PLAYFUL, Signal.DISTRESS, Signal.OBJECTION}),
    "signals": ALL_SIGNALS,
}


@dataclass(frozen=True, slots=True)
class Label:
    """One reading of a text. It is abusive if it has categories."""

    categories: tuple[Category, ...] = ()
    borderline: bool = False
    signals: frozenset[Signal] = frozenset()
    sought: frozenset[Signal] = frozenset()

    @classmethod
    def parse(cls, categories: str, marks: str, sought: frozenset[Signal]) -> Self:
        """Read comma-separated categories, and marks: signals, or `borderline`."""
        names = set(filter(None, marks.split(",")))
        signals = frozenset(map(Signal, names - {_BORDERLINE}))
        if categories in (_HARMLESS, _DISPUTED):
            return cls((), categories == _DISPUTED or _BORDERLINE in names, signals, sought)
        return cls(parse_categories(categories), _BORDERLINE in names, signals, sought)

    def applied_to(self, row: Example) -> Example:
        return replace(
            row,
            abusive=bool(self.categories),
            categories=self.categories,
            borderline=self.borderline,
            signals=self.signals,
            sought=self.sought,
        )


def read_labels(paths: Iterable[Path], sought: frozenset[Signal] = frozenset()) -> dict[str, Label]:
    wanted = [*columns("row", "label"), Column("marks", ("marks",))]
    rows = (row.cells for path in paths for row in read_table(path, wanted))
    return {row["row"]: Label.parse(row["label"], row.get("marks", ""), sought) for row in rows}


@cache
def model_labels() -> dict[str, Label]:
    labels: dict[str, Label] = {}
    for name, sought in _ROUNDS.items():
        labels |= read_labels(sorted(LABELS.glob(f"{name}-*.tsv")), sought)
    return labels


def label_of(row: Example) -> Label | None:
    return model_labels().get(fingerprint(row.text))


def relabelled(rows: Iterable[Example]) -> list[Example]:
    """Let a model label overrule a row's own."""
    return [label.applied_to(row) if (label := label_of(row)) else row for row in rows]


def with_categories(rows: Iterable[Example]) -> list[Example]:
    """Add model-labelled categories to abusive rows, leaving the corpus's own verdicts alone."""
    return [
        replace(row, categories=label.categories)
        if row.abusive and (label := label_of(row))
        else row
        for row in rows
    ]


def with_signals(rows: Iterable[Example]) -> list[Example]:
    """Add model-labelled signals to rows, leaving their verdicts and categories alone."""
    return [
        replace(row, signals=label.signals, sought=label.sought)
        if (label := label_of(row))
        else row
        for row in rows
    ]
