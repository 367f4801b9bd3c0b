"""Telling a rude word that answers a question from an insult."""

from bot.judging.conversation import NEARBY_LINES, Line
from bot.judging.signals import SignalReader
from bot.judging.words.wording import listed_in
from classifiers.taxonomy import EVERYDAY, Category, Signal
from policies.context import AimedAt, Circumstance
from policies.durations import MINUTE

_QUESTION_SECONDS = 5 * MINUTE
_ATTACK_LINES = 2
_SHORTEST_QUESTION = 3  # words


def is_answer(line: Line, signals: SignalReader) -> bool:
    if line.addressee is None:
        return False
    found = line.assessment
    excusable = EVERYDAY.issuperset(found.categories) or not found.sure
    if Category.THREAT in found.categories or not (excusable and line.is_bare):
        return False
    asked = _asked_before_animal(line, signals)
    return any(map(_asks_about_animals, asked)) or answers_question(line, signals)


def may_be_answer(line: Line, signals: SignalReader) -> bool:
    """Say whether an animal's bare name follows what could be a question that the model missed.

    Few people type a question mark.
    """
    asked = _asked_before_animal(line, signals)
    return any(len(each.plain_words) >= _SHORTEST_QUESTION for each in asked)


def answers_question(line: Line, signals: SignalReader) -> bool:
    """Say whether a line answers a recent question.

    A quiz goes on with "and this one?", so several earlier lines are searched.
    """
    if line.addressee is None or _follows_attack(line):
        return False
    parents = signals.of_parent(line)
    if Signal.QUESTION in parents or Signal.PERSONAL in parents:
        return Signal.QUESTION in parents
    nearby = line.before(_QUESTION_SECONDS, NEARBY_LINES)
    if any(Circumstance.ANSWER in each.circumstances for each in nearby):
        return True
    asker = line.message.target
    others = (each for each in nearby if not each.is_by(line.author))
    askers = [each for each in others if asker is None or each.is_by(asker)]
    return signals.count(Signal.QUESTION, askers) > 0


def _follows_attack(line: Line) -> bool:
    nearby = line.before(_QUESTION_SECONDS, _ATTACK_LINES)
    return any(each.aimed_at is AimedAt.MEMBER for each in nearby)


def _asked_before_animal(line: Line, signals: SignalReader) -> list[Line]:
    """If a line is only an animal's name, return the recent lines that it could answer."""
    is_animal = line.assessment.categories == (Category.ANIMAL,) and len(line.plain_words) == 1
    if not (is_animal and line.is_bare) or _follows_attack(line):
        return []
    if Signal.PERSONAL in signals.of_parent(line):
        return []
    asker = line.addressee
    return [each for each in line.before(_QUESTION_SECONDS, NEARBY_LINES) if each.is_by(asker)]


def _asks_about_animals(line: Line) -> bool:
    """Say whether a line is a question or names an animal, so that one is meant literally."""
    is_question = line.words.rstrip().endswith(("?", "؟"))
    return is_question or Category.ANIMAL in listed_in(line.plain_words)
