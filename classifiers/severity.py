"""How bad an abusive message is: Ali and Kurdy's sum of weights."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from classifiers.assessment import Assessment
from classifiers.taxonomy import WEIGHTS, Category

EMPHASIS_WEIGHT = 0.1


class Level(StrEnum):
    """A band of severity scores."""

    NONE = "none"
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


LEVEL_FLOORS: Mapping[Level, float] = {
    Level.HIGH: 0.5,
    Level.MEDIUM: 0.3,
    Level.LOW: 0.001,
    Level.NONE: 0.0,
}


@lru_cache(maxsize=1024)
def level_of(score: float) -> Level:
    return next(level for level, floor in LEVEL_FLOORS.items() if score >= floor)


@dataclass(frozen=True, slots=True)
class Severity:
    """A score from 0 to 1, and the terms, categories and emphasis words that add up to it."""

    score: float = 0.0
    parts: tuple[tuple[str, float], ...] = ()

    @property
    def level(self) -> Level:
        return level_of(self.score)


def score_severity(assessment: Assessment, weights: Mapping[Category, float] = WEIGHTS) -> Severity:
    """Add each term's weight, each category that no term accounts for, and the emphasis."""
    if not assessment.abusive:
        return Severity()
    accounted = {term.category for term in assessment.terms}
    parts = (
        *((term.text, weights[term.category]) for term in assessment.terms),
        *(
            (str(found), weights[found])
            for found in assessment.categories
            if found not in accounted
        ),
        *((word, EMPHASIS_WEIGHT) for word in assessment.emphasis),
    )
    return Severity(round(min(1.0, sum(weight for _, weight in parts)), 3), parts)
