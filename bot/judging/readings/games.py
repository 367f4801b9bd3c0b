"""Telling a boast in a game from a threat."""

from dataclasses import replace

from bot.judging.conversation import NEARBY_LINES, TURN_SECONDS, Line
from bot.judging.signals import SignalReader
from classifiers.assessment import Assessment
from classifiers.taxonomy import Category, Signal
from policies.context import Circumstance

_LONGEST_BOAST = 6  # words; a longer threat could name a real place or time
_HINTS_OF_A_GAME = 2
_PLAIN_THREAT = 0.9  # a probability; the model's bar for a sure threat is higher still


def is_play(line: Line, signals: SignalReader) -> bool:
    found = line.assessment
    if Category.THREAT not in found.categories:
        return False
    about_game, playful = Signal.GAME in found.signals, Signal.PLAYFUL in found.signals
    if Signal.GAME in found.sure_signals or (about_game and not found.sure):
        return True
    is_plain = found.sure or found.probability >= _PLAIN_THREAT
    is_boast = about_game or playful or len(line.words.split()) <= _LONGEST_BOAST
    if is_plain and not is_boast:
        return False
    nearby = line.before(TURN_SECONDS, NEARBY_LINES)
    others = [each for each in nearby if not each.is_by(line.author)]
    # Its author's own talk is weak evidence, or anyone could mention a game and then threaten.
    hints = about_game + _count_game_talk(nearby if playful and not is_plain else others, signals)
    # The model often sees a game where there is none, so a plain threat needs two hints.
    is_game = hints >= (_HINTS_OF_A_GAME if is_plain else 1)
    return is_game and not signals.count(Signal.OBJECTION, others[:1])


def _count_game_talk(lines: list[Line], signals: SignalReader) -> int:
    undecided = [each for each in lines if Circumstance.GAME not in each.circumstances]
    return len(lines) - len(undecided) + signals.count(Signal.GAME, undecided)


def without_threat(assessment: Assessment) -> Assessment:
    """Remove the threat from the assessment of game talk.

    Other categories stay only if a listed term supports them, since the model may have inferred
    them from the threat. Urging self-harm always stays.
    """
    terms = tuple(term for term in assessment.terms if term.category is not Category.THREAT)
    listed = {term.category for term in terms} | {Category.SELF_HARM}
    categories = tuple(each for each in assessment.categories if each in listed)
    return replace(assessment, abusive=bool(categories), categories=categories, terms=terms)
