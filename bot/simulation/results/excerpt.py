"""The decisions that are shown one by one, when there are too many to show them all."""

from heapq import heappush, heappushpop

from bot.judging.verdict import Treatment
from bot.simulation.replay.replayer import FlaggedMessage

SIZE = 3_000

_RANKS = {treatment: rank for rank, treatment in enumerate((None, *Treatment))}


class Excerpt:
    """Keeps alerts and mutes first, then what two policies dispute, then the severest."""

    def __init__(self) -> None:
        self.total = 0
        self._kept: list[tuple[tuple[bool, bool, int], int, FlaggedMessage]] = []

    def add(self, flagged: FlaggedMessage) -> None:
        decision, treatment = flagged.verdict.decision, flagged.verdict.treatment
        if not (treatment or flagged.disputed or decision.while_muted):
            return
        self.total += 1
        grave = decision.urgent or treatment in (Treatment.MUTED, Treatment.BANNED)
        rank = (grave, flagged.disputed, 0 if decision.while_muted else _RANKS[treatment])
        keep = heappush if len(self._kept) < SIZE else heappushpop
        keep(self._kept, (rank, self.total, flagged))

    def flagged_messages(self, most: int = SIZE, *, disputed: bool = False) -> list[FlaggedMessage]:
        """Return those that rank highest, in the order that they were sent."""
        kept = sorted(each for each in self._kept if each[2].disputed or not disputed)
        return [flagged for _, _, flagged in sorted(kept[-most:], key=lambda each: each[1])]
