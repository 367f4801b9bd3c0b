"""What the papers' recipes do alike: prepare the text, and choose the categories to learn."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from classifiers.cleaning import CLEANERS, WITHOUT_STOP_WORDS
from classifiers.errors import InputError
from classifiers.registry import PREPROCESSORS
from classifiers.taxonomy import Category
from train.dataset import Example
from train.recipe import Job

NO_CATEGORY = -1
# The log-odds of a text in which a model knows no word, so that its bias alone flags nothing.
NO_EVIDENCE = -10.0

_FEWEST_CATEGORY_ROWS = 3


class Part(NamedTuple):
    """Preprocessed texts, their labels, and the number of each one's main category."""

    texts: list[str]
    abusive: NDArray[np.bool_]
    category: NDArray[np.int64]


class Prepared(NamedTuple):
    """A job, ready for a vectoriser."""

    train: Part
    validation: Part
    categories: tuple[Category, ...]


@dataclass(frozen=True, kw_only=True)
class TextOptions:
    """The options of every recipe from a paper."""

    preprocess: str = "stemmed"
    stop_words: bool = False  # whether they are kept

    @property
    def preprocessor(self) -> str:
        removes = self.preprocess in CLEANERS and not self.stop_words
        return self.preprocess + (WITHOUT_STOP_WORDS if removes else "")

    def prepare(self, job: Job) -> Prepared:
        job.report(f"Preprocessing: {self.preprocessor}")
        categories = _learnable_categories(job.train)
        train, validation = (self._part(rows, categories) for rows in (job.train, job.validation))
        if (emptied := train.texts.count("")) > len(train.texts) / 2:
            raise InputError(
                f"{emptied} of {len(train.texts)} training rows have no Arabic word left after "
                "cleaning; keep Latin letters and emoji with --preprocess rifq"
            )
        return Prepared(train, validation, categories)

    def _part(self, rows: Sequence[Example], categories: Sequence[Category]) -> Part:
        numbers = {category: number for number, category in enumerate(categories)}
        preprocess = PREPROCESSORS[self.preprocessor]
        return Part(
            preprocess(row.text for row in rows),
            np.array([row.abusive for row in rows]),
            np.array(
                [
                    next((numbers[each] for each in row.categories if each in numbers), NO_CATEGORY)
                    for row in rows
                ]
            ),
        )


def _learnable_categories(rows: Sequence[Example]) -> tuple[Category, ...]:
    counts = Counter(row.categories[0] for row in rows if row.categories)
    common = tuple(each for each in Category if counts[each] >= _FEWEST_CATEGORY_ROWS)
    return common if len(common) > 1 else ()
