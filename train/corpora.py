"""The public corpora, read as examples and split for training, validation and testing."""

import html
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from classifiers.tables import parse_label, read_table
from train.dataset import Example, distinct, split
from train.sources import columns, fetch

_TEST_SHARE = 0.2
_VALIDATION_SHARE = 0.1
_OSACT4_TRAIN_AND_DEV_ROWS = 8000
# What the corpora's authors put in place of names, links, line breaks and emoji.
_PLACEHOLDER = re.compile(r"\bRT\b|\bURL\b|<LF>|@User\.IDX|:[a-z_0-9+-]{2,40}:|\*[ء-ي ]{2,40}\*")


class Splits(NamedTuple):
    """A corpus in three parts."""

    train: list[Example]
    validation: list[Example]
    test: list[Example]


@dataclass(frozen=True)
class Corpus:
    """How to read a corpus. With no `label`, its rows are taken as harmless."""

    name: str
    files: Sequence[str]
    text: str
    label: str | None = None
    labels: Mapping[str, bool] = field(default_factory=dict)
    headings: Sequence[str] | None = None  # of files that have no header
    skip: int = 0  # leading rows that are not part of it
    parse: Callable[[str, Mapping[str, bool]], bool] = parse_label

    def read(self, folder: Path | None = None) -> list[Example]:
        """Read every row, from `folder` or else from the pinned URLs."""
        wanted = columns(self.text, self.label) if self.label else columns(self.text)
        paths = (fetch(f"{self.name}/{file}", folder) for file in self.files)
        rows = (row for path in paths for row in read_table(path, wanted, headings=self.headings))
        return [
            Example(
                " ".join(_PLACEHOLDER.sub(" ", html.unescape(row.cells[self.text])).split()),
                self.label is not None and self.parse(row.cells[self.label], self.labels),
                source=self.name,
            )
            for row in islice(rows, self.skip, None)
        ]

    def splits(self, folder: Path | None = None) -> Splits:
        rest, test = split(distinct(self.read(folder)), _TEST_SHARE)
        return Splits(*split(rest, _VALIDATION_SHARE, salt="validation"), test)


def _is_abusive_function(functionality: str, _labels: Mapping[str, bool]) -> bool:
    # Abuse of a person or of an unprotected group is not hate, but it is abuse.
    return functionality.endswith("_h") or functionality in {"target_indiv_nh", "target_group_nh"}


LABELLED_ARABIC = (
    Corpus("arcyc", ["ArCyC.csv"], "text", "FinalOff"),
    Corpus("darija", ["Moroccan_Darija_Offensive_Language_Detection_Dataset.csv"], "text", "label"),
    Corpus(
        "mpold",
        ["Arabic_offensive_comment_detection_annotation_4000_selected.xlsx"],
        "Comment",
        "Majority_Label",
    ),
)
LABELLED_ENGLISH = (
    Corpus("davidson", ["labeled_data.csv"], "tweet", "class", {"0": True, "1": True, "2": False}),
    Corpus("surge", ["toxicity_en.csv"], "text", "is_toxic"),
    Corpus(
        "hatecheck-en",
        ["test_suite_cases.csv"],
        "test_case",
        "functionality",
        parse=_is_abusive_function,
    ),
)
TATOEBA = Corpus("tatoeba", ["ara.txt"], "arabic", headings=["english", "arabic", "credit"])
TATOEBA_ENGLISH = replace(TATOEBA, text="english")
UNLABELLED = (
    TATOEBA,
    Corpus(
        "shami", ["Lebanees.txt", "Palestinian.txt", "jordinian.txt"], "text", headings=["text"]
    ),
    Corpus("saudi-irony", ["SaudiIrony.csv"], "Tweets with Decoded emojis"),
    Corpus("arsarcasm", ["training_data.csv", "testing_data.csv"], "tweet"),
)
# Published with no licence, so they never train or tune a shipped model.
EVALUATION_ONLY = (
    Corpus("lhsab", ["L-HSAB"], "Tweet", "Class"),
    Corpus("omcd", ["test.csv"], "comment", "off"),
)


def osact4(folder: Path | None = None) -> Splits:
    """Give the shared task's own splits. The test split is the tail of a later release."""
    train, dev = (
        Corpus(
            "osact4",
            [f"OSACT2020-sharedTask-{part}.txt"],
            "text",
            "label",
            headings=["text", "label", "hate"],
        ).read(folder)
        for part in ("train", "dev")
    )
    file = "arabic_off_lang_dataset_ID5.xlsx"
    test = Corpus("osact4", [file], "text", "offensive", skip=_OSACT4_TRAIN_AND_DEV_ROWS)
    return Splits(train, dev, test.read(folder))


def merge(parts: Iterable[Splits]) -> Splits:
    return Splits(*([row for rows in same for row in rows] for same in zip(*parts, strict=True)))


def labelled_arabic(folder: Path | None = None) -> Splits:
    """Give the four open Arabic corpora that people labelled."""
    return merge([osact4(folder), *(corpus.splits(folder) for corpus in LABELLED_ARABIC)])
