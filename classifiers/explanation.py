"""Settles an abusive text's categories and terms between the model and the lexicon."""

from collections.abc import Mapping, Sequence

from classifiers.assessment import Term
from classifiers.lexicon import shipped_lexicon
from classifiers.taxonomy import DANGEROUS, Category

_LIKELY = 0.5
# A listed term is evidence of its own, so the model need only find its category plausible.
_PLAUSIBLE = 0.25


def explain(
    words: Sequence[str], probabilities: Mapping[Category, float]
) -> tuple[tuple[Category, ...], tuple[Term, ...], tuple[str, ...]]:
    """Give the categories, main one first, the terms that count, and the emphasis words.

    Args:
        words: The normalised text.
        probabilities: The model's view of each category that it knows, which may be none.
    """
    entries, emphasis = shipped_lexicon().explain(words)
    terms = tuple(
        Term(entry.text, entry.category)
        for entry in entries
        if entry.category
        and (entry.rude or probabilities.get(entry.category, 1.0) >= _bar(entry.category))
    )
    ranked = sorted(probabilities, key=probabilities.__getitem__, reverse=True)
    likely = [category for category in ranked if probabilities[category] >= _LIKELY]
    # `general` is the fallback, so a general term does not add it beside other categories.
    specific = (term.category for term in terms if term.category != Category.GENERAL)
    listed = sorted(specific, key=lambda category: -probabilities.get(category, 0.0))
    guess = [c for c in ranked if c not in DANGEROUS and probabilities[c] >= _PLAUSIBLE][:1]
    categories = likely + listed or (guess if guess and not terms else [Category.GENERAL])
    return tuple(dict.fromkeys(categories)), terms, emphasis


def _bar(category: Category) -> float:
    return _LIKELY if category in DANGEROUS else _PLAUSIBLE
