"""Whether an insult's target had just been joking, and so may take it as a tease."""

from typing import NamedTuple

from bot.judging.aim import addressee
from bot.judging.conversation import TURN_SECONDS, Line
from bot.judging.emoji import is_sheepish, laughs
from bot.judging.signals import SignalReader
from classifiers.taxonomy import Signal

_IN_FUN = frozenset({Signal.PLAYFUL, Signal.AMUSEMENT})


class Cue(NamedTuple):
    """What an insult's target last said before it."""

    line: Line
    to_author: bool  # it was said to the insult's author

    @property
    def needs_signals(self) -> bool:
        return self.to_author


def cue_for(insult: Line, targets_last: Line) -> Cue | None:
    is_recent = insult.message.time - targets_last.message.time <= TURN_SECONDS
    if targets_last.aimed_at or not is_recent:
        return None  # an earlier insult is weighed later, from the ledger
    return Cue(targets_last, insult.is_by(addressee(targets_last)))


def invites_teasing(cue: Cue, signals: SignalReader) -> bool:
    """Say whether the target has just joked with the author, or laughed at themselves."""
    words = cue.line.words
    if not cue.to_author:
        return is_sheepish(words)
    shown = signals.of(cue.line)
    in_fun = laughs(words) or is_sheepish(words) or bool(shown & _IN_FUN)
    return in_fun and Signal.OBJECTION not in shown
