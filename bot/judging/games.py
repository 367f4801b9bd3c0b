"""Telling a boast in a game from a threat."""

from dataclasses import replace

from bot.judging.conversation import TURN_SECONDS, Line
from bot.judging.signals import SignalReader
from classifiers.assessment import Assessment
from classifiers.taxonomy import Category, Signal

_NEARBY_LINES = 6
_LONGEST_BOAST = 6  # words; a longer threat could name a real place or time
_HINTS_OF_A_GAME = 2


def is_play(line: Line, assessment: Assessment, signals: SignalReader) -> bool:
    if Category.THREAT not in assessment.categories:
        return False
    hints = int(Signal.GAME in assessment.signals)
    if Signal.GAME in assessment.sure_signals or (hints and not assessment.sure):
        return True
    is_boast = len(line.words.split()) <= _LONGEST_BOAST
    if assessment.sure and not (hints or is_boast or Signal.PLAYFUL in assessment.signals):
        return False
    # Only others' talk counts, or anyone could mention a game and then threaten freely.
    nearby = line.before(TURN_SECONDS, _NEARBY_LINES)
    others = [each for each in nearby if not each.is_by(line.author)]
    hints += signals.count(Signal.GAME, others)
    if signals.count(Signal.OBJECTION, others[:1]):
        return False
    # The model often sees a game where there is none, so a sure threat needs two hints.
    return hints >= (_HINTS_OF_A_GAME if assessment.sure else 1)


def without_threat(assessment: Assessment) -> Assessment:
    """Remove the threat from the assessment of game talk.

    Other categories stay only if a listed term supports them, since the model may have inferred
    them from the threat. Urging self-harm always stays.
    """
    terms = tuple(term for term in assessment.terms if term.category is not Category.THREAT)
    listed = {term.category for term in terms} | {Category.SELF_HARM}
    categories = tuple(each for each in assessment.categories if each in listed)
    return replace(assessment, abusive=bool(categories), categories=categories, terms=terms)
