"""Reads a user's file of labelled messages."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from classifiers.errors import InputError
from classifiers.tables import CATEGORIES, LABEL, TEXT, parse_label, read_table
from classifiers.tables.columns import fold
from classifiers.taxonomy import Category
from train.dataset import Example

_SEPARATORS = re.compile(r"[,;|/+،؛\n]")
# None stands for a name that means "no category".
_NAMES: Mapping[str, Category | None] = {
    **dict.fromkeys(["", "none", "harmless", "null", "nan"]),
    **{fold(category): category for category in Category},
}


@dataclass(frozen=True)
class Layout:
    """Where a file departs from the usual headings, labels and category names."""

    text_column: str | None = None
    label_column: str | None = None
    categories_column: str | None = None
    labels: Mapping[str, bool] = field(default_factory=dict)
    category_names: Mapping[str, Category] = field(default_factory=dict)
    use_categories: bool = True


@dataclass(frozen=True)
class LabelledFile:
    """A file's examples, the line of each, and how many rows lacked a text or a label."""

    examples: list[Example]
    lines: list[int]
    incomplete: int


def parse_category_map(pairs: Iterable[str]) -> dict[str, Category]:
    """Read options such as `insult=general`."""
    mapping = {}
    for pair in (part for option in pairs for part in option.split(",")):
        name, _, meaning = pair.rpartition("=")
        category = _NAMES.get(fold(meaning))
        if not name or category is None:
            raise InputError(f"--category {pair!r}: write NAME= and one of {', '.join(Category)}")
        mapping[name] = category
    return mapping


def read_labelled(path: Path, layout: Layout) -> LabelledFile:
    """Read `text` and `label`, and `categories` if present. Either of those two may stand alone."""
    columns = [TEXT.named(layout.text_column), LABEL.named(layout.label_column)]
    if layout.use_categories:
        columns.append(CATEGORIES.named(layout.categories_column))
    names = {**_NAMES, **{fold(name): to for name, to in layout.category_names.items()}}
    examples, lines, incomplete = [], [], 0
    for line, cells in read_table(path, columns):
        if not cells["text"] or cells.get("label") == "":
            incomplete += 1
            continue
        try:
            abusive, categories = _verdict(cells, layout.labels, names)
        except InputError as error:
            raise InputError(f"{path}: line {line}: {error}") from None
        examples.append(
            Example(cells["text"], abusive, categories if layout.use_categories else ())
        )
        lines.append(line)
    if not examples:
        raise InputError(f"{path}: no row has both a text and a label; fill those columns in")
    return LabelledFile(examples, lines, incomplete)


def _verdict(
    cells: Mapping[str, str], labels: Mapping[str, bool], names: Mapping[str, Category | None]
) -> tuple[bool, tuple[Category, ...]]:
    listing = cells.get("categories")
    if "label" not in cells:
        if listing is None:
            raise InputError("no 'label' column; add one, or name it with --label-column")
        categories = _categories(listing, names)
        return bool(categories), categories
    label = cells["label"]
    named = names.get(fold(label))
    try:
        abusive = parse_label(label, labels)
    except InputError:
        if not fold(label) or fold(label) not in names:
            raise
        abusive = named is not None
    if not abusive:
        return False, ()
    return True, _categories(listing or "", names) or ((named,) if named else ())


def _categories(listing: str, names: Mapping[str, Category | None]) -> tuple[Category, ...]:
    found = []
    for part in _SEPARATORS.split(listing):
        for name in [part] if fold(part) in names else part.split():
            if fold(name) not in names:
                raise InputError(
                    f"the category {part.strip()[:30]!r} is not one of {', '.join(Category)}; "
                    "map it with --category NAME=CATEGORY, or pass --no-categories"
                )
            found.append(names[fold(name)])
    return tuple(dict.fromkeys(filter(None, found)))
