"""Whether an insult's target had just been joking, and so may take it as a tease."""

from typing import NamedTuple

from bot.judging.conversation import NEARBY_LINES, TURN_SECONDS, Line
from bot.judging.signals import SignalReader
from bot.judging.words.emoji import is_sheepish, laughs
from classifiers.taxonomy import Signal


class Cue(NamedTuple):
    """What an insult's target last said before it."""

    line: Line
    to_author: bool  # it was said to the insult's author
    after_insult: bool  # that author had already insulted them


def cue_for(insult: Line, targets_last: Line) -> Cue | None:
    is_recent = insult.message.time - targets_last.message.time <= TURN_SECONDS
    if targets_last.aimed_at or not is_recent:
        return None  # an earlier insult is weighed later, from the ledger
    nearby = insult.before(TURN_SECONDS, NEARBY_LINES)
    repeated = any(
        each.is_by(insult.author) and each.attacks(targets_last.author) for each in nearby
    )
    return Cue(targets_last, insult.is_by(targets_last.addressee), repeated)


def invites_teasing(cue: Cue, signals: SignalReader) -> bool:
    """Say whether the target has just joked, laughed at themselves, or talked of a game."""
    words, shown = cue.line.words, signals.of(cue.line)
    if Signal.OBJECTION in shown:
        return False
    if is_sheepish(words):
        return True
    plays = Signal.GAME in shown and not cue.after_insult  # playing on is not playing along
    jokes = plays or laughs(words) or Signal.PLAYFUL in shown
    if cue.to_author:
        return jokes or Signal.AMUSEMENT in cue.line.assessment.sure_signals
    return jokes and Signal.PERSONAL not in shown  # showing oneself invites nothing
