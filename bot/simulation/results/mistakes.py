"""Where a replay disagrees with a table's labels."""

from enum import StrEnum

from bot.simulation.replay.flagged import FlaggedMessage


class Mistake(StrEnum):
    """How the main policy got a labelled row wrong."""

    FALSE_ALARM = "false_alarm"
    MISSED = "missed"


def mistake_in(flagged: FlaggedMessage) -> Mistake | None:
    """Compare a row with its label. Abuse that is only referred to a moderator is missed."""
    label, verdict = flagged.entry.label, flagged.verdict
    if label is None or label == verdict.punished:
        return None
    if label and verdict.decision.while_muted:
        return None  # the mute had stopped it already
    return Mistake.MISSED if label else Mistake.FALSE_ALARM
