"""What a phone number adds to the model's reading of a text."""

from dataclasses import replace

from bot.text.phone_numbers import has_phone_number
from classifiers.assessment import Assessment
from classifiers.taxonomy import Category, Signal

_EXPOSURE = frozenset({Signal.EXPOSURE})
_SEXUAL = frozenset({Category.SEXUAL, Category.PHYSICAL_SEXUAL})


def with_phone_numbers(assessment: Assessment, words: str) -> Assessment:
    """Raise the doxxing signal of an abusive text that holds a phone number.

    A number beside sure abuse confirms suspected doxxing, and one beside sexual abuse suggests it.
    Any other number is left alone, since it may be the writer's own or a shop's.
    """
    if Signal.EXPOSURE in assessment.signals:
        if assessment.sure and has_phone_number(words):
            return replace(assessment, sure_signals=assessment.sure_signals | _EXPOSURE)
    elif _SEXUAL.intersection(assessment.categories) and has_phone_number(words):
        return replace(assessment, signals=assessment.signals | _EXPOSURE)
    return assessment
