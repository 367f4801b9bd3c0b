"""The decisions that are shown one by one, when there are too many to show them all."""

from heapq import heappush, heappushpop

from bot.simulation.replay import Finding
from bot.simulation.verdict import Outcome

SIZE = 3_000

_RANKS = {outcome: rank for rank, outcome in enumerate((None, *Outcome))}


class Excerpt:
    """Keeps alerts and mutes first, then what two policies dispute, then the severest."""

    def __init__(self) -> None:
        self.total = 0
        self._kept: list[tuple[tuple[bool, bool, int], int, Finding]] = []

    def add(self, finding: Finding) -> None:
        decision, outcome = finding.verdict.decision, finding.verdict.outcome
        if not (outcome or finding.disputed or decision.while_muted):
            return
        self.total += 1
        grave = decision.urgent or outcome in (Outcome.MUTED, Outcome.BANNED)
        rank = (grave, finding.disputed, 0 if decision.while_muted else _RANKS[outcome])
        keep = heappush if len(self._kept) < SIZE else heappushpop
        keep(self._kept, (rank, self.total, finding))

    def findings(self, most: int = SIZE, *, disputed: bool = False) -> list[Finding]:
        """Return those that rank highest, in the order that they were sent."""
        kept = sorted(each for each in self._kept if each[2].disputed or not disputed)
        return [finding for _, _, finding in sorted(kept[-most:], key=lambda each: each[1])]
