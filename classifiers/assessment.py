"""What the classifier says about one text."""

from dataclasses import dataclass

from classifiers.taxonomy import Category, Signal


@dataclass(frozen=True, slots=True)
class Term:
    """A lexicon entry found in a text."""

    text: str
    category: Category


@dataclass(frozen=True, slots=True)
class Assessment:
    """What a model makes of a text. Only an abusive one has categories, terms and emphasis."""

    probability: float
    abusive: bool = False  # at or over the model's lower threshold
    sure: bool = False  # at or over its higher one
    categories: tuple[Category, ...] = ()  # the main one first
    terms: tuple[Term, ...] = ()
    emphasis: tuple[str, ...] = ()
    aim: Signal | None = None  # of an abusive text: one of `AIMS`, if the model can tell
    # A text that is plainly ordinary has none, since the model stops reading it early.
    # `Classifier.signals` gives any text's.
    signals: frozenset[Signal] = frozenset()
    sure_signals: frozenset[Signal] = frozenset()  # those of them that are safe to act on
