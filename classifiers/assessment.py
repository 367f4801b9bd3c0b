"""What the classifier says about one text."""

from dataclasses import dataclass

from classifiers.taxonomy import Category


@dataclass(frozen=True, slots=True)
class Term:
    """A lexicon entry found in a text."""

    text: str
    category: Category


@dataclass(frozen=True, slots=True)
class Assessment:
    """A verdict on a text. Only an abusive one has categories, terms and emphasis words."""

    probability: float
    abusive: bool = False  # at or over the model's lower threshold
    sure: bool = False  # at or over its higher one
    categories: tuple[Category, ...] = ()  # the main one first
    terms: tuple[Term, ...] = ()
    emphasis: tuple[str, ...] = ()
