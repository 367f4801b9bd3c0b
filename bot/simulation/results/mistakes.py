"""Where a replay disagrees with a table's labels."""

from enum import StrEnum

from bot.simulation.replay.flagged import FlaggedMessage


class MistakeKind(StrEnum):
    """How the main policy got a labelled row wrong."""

    FALSE_ALARM = "false_alarm"
    MISSED = "missed"


def mistake_in(flagged: FlaggedMessage) -> MistakeKind | None:
    """Compare a row with its label. Abuse that is only referred to a moderator is missed."""
    label, verdict = flagged.entry.label, flagged.verdict
    if label is None or label == verdict.punished:
        return None
    if label and verdict.decision.while_muted:
        return None  # the mute had stopped it already
    return MistakeKind.MISSED if label else MistakeKind.FALSE_ALARM
