"""A public corpus, and the readers of the file formats that corpora come in."""

import html
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from classifiers.tables import parse_label, read_table
from train.data_files import columns
from train.dataset import Example, distinct, split
from train.sources import fetch

_TEST_SHARE = 0.2
_VALIDATION_SHARE = 0.1
# What the corpora's authors put in place of names, links, line breaks and emoji.
_PLACEHOLDER = re.compile(
    r"\bRT\b|<?\bURL\b>?|<LF>|<USER>|\\n|@User\.IDX|:[a-z_0-9+-]{2,40}:|\*[ء-ي ]{2,40}\*"
)

# Gives each text of a file, and whether the corpus calls it abusive.
Reader = Callable[[Path], Iterable[tuple[str, bool]]]


class Splits(NamedTuple):
    """A corpus in three parts."""

    train: list[Example]
    validation: list[Example]
    test: list[Example]


@dataclass(frozen=True)
class Corpus:
    """A corpus's files, and how to read them."""

    name: str
    files: Sequence[str]
    reader: Reader

    def read(self, folder: Path | None = None) -> list[Example]:
        """Read every row, from `folder` or else from the pinned URLs."""
        return [
            Example(_without_placeholders(text), abusive, source=self.name)
            for file in self.files
            for text, abusive in self.reader(fetch(f"{self.name}/{file}", folder))
        ]

    def splits(self, folder: Path | None = None) -> Splits:
        rest, test = split(distinct(self.read(folder)), _TEST_SHARE)
        return Splits(*split(rest, _VALIDATION_SHARE, salt="validation"), test)


def merge(parts: Iterable[Splits]) -> Splits:
    return Splits(*([row for rows in same for row in rows] for same in zip(*parts, strict=True)))


def labelled(
    text: str,
    label: str,
    is_abusive: Callable[[str], bool] = parse_label,
    *,
    headings: Sequence[str] | None = None,
    skip: int = 0,
) -> Reader:
    """Read a table's column of texts and its column of labels, after `skip` rows."""

    def read(path: Path) -> Iterator[tuple[str, bool]]:
        for row in islice(read_table(path, columns(text, label), headings=headings), skip, None):
            yield row.cells[text], is_abusive(row.cells[label])

    return read


def unlabelled(*texts: str, headings: Sequence[str] | None = None) -> Reader:
    """Read a table's columns of texts, and take them as harmless."""

    def read(path: Path) -> Iterator[tuple[str, bool]]:
        for row in read_table(path, columns(*texts), headings=headings):
            yield from ((row.cells[text], False) for text in texts)

    return read


def lines(pattern: str = "(.+)") -> Reader:
    """Read as harmless what a pattern's group finds on each line."""
    expression = re.compile(pattern, re.MULTILINE)
    return lambda path: ((text, False) for text in expression.findall(path.read_text("utf-8")))


def zipped(members: Mapping[str, Reader]) -> Reader:
    """Read files inside a zip archive."""

    def read(path: Path) -> Iterator[tuple[str, bool]]:
        with zipfile.ZipFile(path) as archive, TemporaryDirectory() as folder:
            for member, reader in members.items():
                yield from reader(Path(archive.extract(member, folder)))

    return read


def _without_placeholders(text: str) -> str:
    return " ".join(_PLACEHOLDER.sub(" ", html.unescape(text)).split())
