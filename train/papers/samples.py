"""The rows on which the papers' experiments are repeated."""

from collections.abc import Collection, Iterable, Sequence
from itertools import compress
from pathlib import Path

from classifiers.cleaning import CLEANERS
from classifiers.taxonomy import Category
from train.corpora import labelled_arabic
from train.corpus import Splits
from train.dataset import Example, distinct, fingerprint, without
from train.model_labels import with_categories

SYRIAN_CATEGORIES = tuple(Category)[:12]  # the later ones are this project's own
DISSERTATION_CATEGORIES = (
    Category.SEXUAL,
    Category.ANIMAL,
    Category.APPEARANCE,
    Category.RELIGIOUS,
    Category.PSYCHOLOGICAL,
)


def open_corpora(folder: Path | None, most_rows: int | None = None) -> Splits:
    """Give the rows that still have a word after cleaning, in an order that mixes the corpora."""
    train, validation, test = (_arabic(part) for part in labelled_arabic(folder))
    validation = without(validation, test)
    train = without(train, validation + test)[:most_rows]
    return Splits(with_categories(train), validation, test)


def _arabic(rows: Iterable[Example]) -> list[Example]:
    rows = distinct(rows)
    kept = compress(rows, CLEANERS["cleaned"](row.text for row in rows))
    return sorted(kept, key=lambda row: fingerprint(f"papers {row.text}"))


def categorised(
    rows: Sequence[Example], categories: Collection[Category], harmless_share: float
) -> list[Example]:
    """Give the rows whose main category is one of these, and harmless rows of the same corpora."""
    abusive = [row for row in rows if row.categories and row.categories[0] in categories]
    sources = {row.source for row in abusive}
    harmless = [row for row in rows if not row.abusive and row.source in sources]
    return abusive + harmless[: round(len(abusive) * harmless_share / (1 - harmless_share))]
