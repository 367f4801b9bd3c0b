"""The project's own data: model-written chat, and model labels for rows of the public corpora."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

from classifiers.tables import read_table
from classifiers.taxonomy import Category
from train.dataset import Example, distinct, fingerprint, parse_categories, without
from train.sources import DATA, columns

CHAT = "chat"
_HARMLESS = "harmless"
_DISPUTED = "disputed"
# Whole batches are held out, so that validation measures more than memory of near pairs.
_VALIDATION_BATCHES = "*-03.tsv"


def read_chat(path: Path) -> list[Example]:
    """Read a file of `kind`, `dialect`, `categories` and `text`."""
    headings = ["kind", "dialect", "categories", "text"]
    # The headings are given because the text is not quoted.
    rows = (row.cells for row in read_table(path, columns(*headings), headings=headings))
    return [
        Example(
            row["text"],
            bool(row["categories"]),
            parse_categories(row["categories"]),
            CHAT,
            row["kind"],
            row["dialect"],
        )
        for row in rows
    ]


def chat() -> tuple[list[Example], list[Example]]:
    """Give the chat corpus's training and validation parts."""
    train: list[Example] = []
    validation: list[Example] = []
    for path in sorted((DATA / CHAT).glob("*.tsv")):
        (validation if path.match(_VALIDATION_BATCHES) else train).extend(read_chat(path))
    return without(distinct(train), validation), distinct(validation)


def read_labels(paths: Iterable[Path]) -> dict[str, tuple[Category, ...] | None]:
    """Map fingerprints to categories: none for a harmless row, and None for a disputed one."""
    words: dict[str, tuple[Category, ...] | None] = {_HARMLESS: (), _DISPUTED: None}
    rows = (row.cells for path in paths for row in read_table(path, columns("row", "label")))
    return {
        row["row"]: words[row["label"]] if row["label"] in words else parse_categories(row["label"])
        for row in rows
    }


@cache
def model_labels() -> dict[str, tuple[Category, ...] | None]:
    return read_labels(sorted((DATA / "labels").glob("corpora-*.tsv")))


def with_categories(examples: Iterable[Example]) -> list[Example]:
    """Add model-labelled categories to abusive rows, leaving the corpus's own verdicts alone."""
    labels = model_labels()
    return [
        replace(row, categories=labels.get(fingerprint(row.text)) or ()) if row.abusive else row
        for row in examples
    ]


def relabelled(examples: Iterable[Example]) -> list[Example]:
    """Let a model label overrule a row's own, and drop the rows that it marks as disputed."""
    labels = model_labels()
    result = []
    for row in examples:
        key = fingerprint(row.text)
        if key not in labels:
            result.append(row)
        elif (categories := labels[key]) is not None:
            result.append(replace(row, abusive=bool(categories), categories=categories))
    return result


def is_contradicted(row: Example) -> bool:
    """Say whether a row's model label is the opposite of its own."""
    label = model_labels().get(fingerprint(row.text))
    return label is not None and bool(label) != row.abusive
