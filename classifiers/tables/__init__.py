"""The one reader of tables of text: CSV, TSV, xlsx and JSON Lines, as people really save them."""

from classifiers.tables.columns import CATEGORIES, LABEL, TEXT, Column, Row
from classifiers.tables.files import open_input, open_text
from classifiers.tables.labels import parse_label, parse_label_map
from classifiers.tables.reading import read_rows, read_table

__all__ = [
    "CATEGORIES",
    "LABEL",
    "TEXT",
    "Column",
    "Row",
    "open_input",
    "open_text",
    "parse_label",
    "parse_label_map",
    "read_rows",
    "read_table",
]
