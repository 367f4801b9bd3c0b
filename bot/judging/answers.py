"""Telling a rude word that answers a question from an insult."""

from bot.judging.aim import addressee
from bot.judging.conversation import Line
from bot.judging.signals import SignalReader
from bot.judging.wording import listed_in
from classifiers.assessment import Assessment
from classifiers.taxonomy import EVERYDAY, Category, Signal
from policies.context import AimedAt
from policies.durations import MINUTE

_QUESTION_SECONDS = 5 * MINUTE
_NEARBY_LINES = 6


def is_answer(line: Line, assessment: Assessment, signals: SignalReader) -> bool:
    excusable = EVERYDAY.issuperset(assessment.categories) or not assessment.sure
    is_threat = Category.THREAT in assessment.categories
    if is_threat or not (excusable and line.is_bare):
        return False
    names_animal = assessment.categories == (Category.ANIMAL,)
    is_literal = names_animal and _follows_talk_of_animals(line)
    if is_literal and Signal.PERSONAL not in signals.of_parent(line):
        return True
    return answers_question(line, signals)


def answers_question(line: Line, signals: SignalReader) -> bool:
    """Say whether a line answers a recent question.

    A quiz goes on with "and this one?", so several earlier lines are searched.
    """
    if addressee(line) is None or _follows_attack(line):
        return False
    parents = signals.of_parent(line)
    if Signal.QUESTION in parents or Signal.PERSONAL in parents:
        return Signal.QUESTION in parents
    nearby = line.before(_QUESTION_SECONDS, _NEARBY_LINES)
    if any(each.answers for each in nearby):
        return True
    asker = line.message.target
    others = (each for each in nearby if not each.is_by(line.author))
    askers = [each for each in others if asker is None or each.is_by(asker)]
    return signals.count(Signal.QUESTION, askers) > 0


def _follows_attack(line: Line) -> bool:
    return any(each.aimed_at is AimedAt.MEMBER for each in line.before(_QUESTION_SECONDS, 2))


def _follows_talk_of_animals(line: Line) -> bool:
    """Say whether a one-word line follows a question, or a message that names an animal.

    An animal's name is then probably meant literally.
    """
    asked = line.last_by(addressee(line), _QUESTION_SECONDS, _NEARBY_LINES)
    if asked is None or _follows_attack(line) or len(line.plain_words) > 1:
        return False
    is_question = asked.words.rstrip().endswith(("?", "؟"))
    return is_question or Category.ANIMAL in listed_in(asked.plain_words)
