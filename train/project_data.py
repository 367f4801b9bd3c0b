"""The project's own messages, which a language model wrote and labelled."""

from collections.abc import Iterator
from pathlib import Path

from classifiers.tables import read_table
from train.data_files import DATA, columns
from train.dataset import Example, distinct, parse_categories, split, without
from train.model_labels import ALL_SIGNALS, Label, with_signals

CHAT = "chat"
MARKED = "marked"
# Whole batches are held out, since rows in one batch can be near copies of each other.
_VALIDATION_BATCHES = "*-03.tsv"
_GAPS_VALIDATION_SHARE = 0.07
_MARKED_HEADINGS = {
    "gaps": ["kind", "dialect", "categories", "marks", "text"],
    "scenes": ["scene", "kind", "dialect", "author", "reply_to", "categories", "marks", "text"],
}


def _rows(path: Path, headings: list[str]) -> Iterator[dict[str, str]]:
    # The headings are given because the text is not quoted.
    return (row.cells for row in read_table(path, columns(*headings), headings=headings))


def read_chat(path: Path) -> list[Example]:
    """Read a file of `kind`, `dialect`, `categories` and `text`."""
    return [
        Example(
            row["text"],
            bool(row["categories"]),
            parse_categories(row["categories"]),
            CHAT,
            row["kind"],
            row["dialect"],
        )
        for row in _rows(path, ["kind", "dialect", "categories", "text"])
    ]


def _read_marked(path: Path) -> list[Example]:
    return [
        Label.parse(row["categories"], row["marks"], ALL_SIGNALS).applied_to(
            Example(row["text"], False, source=MARKED, kind=row["kind"], dialect=row["dialect"])
        )
        for row in _rows(path, _MARKED_HEADINGS[path.parent.name])
    ]


def chat() -> tuple[list[Example], list[Example]]:
    """Give the training and validation parts of the single messages."""
    train, validation = _divide({path: read_chat(path) for path in _files(CHAT)})
    return with_signals(train), with_signals(validation)


def marked() -> tuple[list[Example], list[Example]]:
    """Give both parts of the messages that were written with their signals, scenes included."""
    train, validation = _divide({path: _read_marked(path) for path in _files("scenes")})
    # A batch of gap rows may hold the whole of one kind, so these are held out row by row.
    gaps = distinct(row for path in _files("gaps") for row in _read_marked(path))
    gaps_train, gaps_validation = split(gaps, _GAPS_VALIDATION_SHARE)
    validation += gaps_validation
    return without(train + gaps_train, validation), validation


def _files(folder: str) -> list[Path]:
    return sorted((DATA / folder).glob("*.tsv"))


def _divide(batches: dict[Path, list[Example]]) -> tuple[list[Example], list[Example]]:
    train: list[Example] = []
    validation: list[Example] = []
    for path, rows in batches.items():
        (validation if path.match(_VALIDATION_BATCHES) else train).extend(rows)
    return without(distinct(train), validation), distinct(validation)
