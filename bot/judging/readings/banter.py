"""Whether an insult's target had just been joking, and so may take it as a tease."""

from typing import NamedTuple

from bot.judging.conversation import TURN_SECONDS, Line
from bot.judging.signals import SignalReader
from bot.judging.words.emoji import is_sheepish, laughs
from classifiers.taxonomy import Signal

_INVITING = frozenset({Signal.PLAYFUL, Signal.GAME})


class Cue(NamedTuple):
    """What an insult's target last said before it."""

    line: Line
    to_author: bool  # it was said to the insult's author


def cue_for(insult: Line, targets_last: Line) -> Cue | None:
    is_recent = insult.message.time - targets_last.message.time <= TURN_SECONDS
    if targets_last.aimed_at or not is_recent:
        return None  # an earlier insult is weighed later, from the ledger
    return Cue(targets_last, insult.is_by(targets_last.addressee))


def invites_teasing(cue: Cue, signals: SignalReader) -> bool:
    """Say whether the target has just joked, laughed at themselves, or talked of a game."""
    words, shown = cue.line.words, signals.of(cue.line)
    if Signal.OBJECTION in shown:
        return False
    if is_sheepish(words):
        return True
    jokes = laughs(words) or not _INVITING.isdisjoint(shown)
    if cue.to_author:
        return jokes or Signal.AMUSEMENT in cue.line.assessment.sure_signals
    return jokes and Signal.PERSONAL not in shown  # showing oneself invites nothing
