"""The decisions that are shown one by one, when there are too many to show them all.

The severest decisions are seldom the wrong ones, so every kind gets an equal share of the room.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain, islice, zip_longest
from random import Random

from bot.judging.verdict import Treatment
from bot.simulation.replay.flagged import FlaggedMessage
from bot.simulation.results.harm import is_spared, victim_of
from bot.simulation.results.mistakes import mistake_in

SIZE = 3_000
_MOST_KEPT = 10_000
_FEATURED_MEMBERS = 12

_RANKS = {treatment: rank for rank, treatment in enumerate((None, *Treatment))}

Rows = list[int]  # places in the order sent


def _is_listed(flagged: FlaggedMessage) -> bool:
    """Say whether an admin has a reason to look at a message."""
    verdict = flagged.verdict
    was_weighed = verdict.treatment or verdict.decision.while_muted or is_spared(verdict)
    return bool(was_weighed or flagged.disputed or victim_of(flagged) or mistake_in(flagged))


class Excerpt:
    """Keeps a bounded sample of each kind of decision."""

    def __init__(self) -> None:
        self.total = 0
        self._kept: dict[int, FlaggedMessage] = {}
        self._by_kind: defaultdict[Hashable, Rows] = defaultdict(list)

    def add(self, flagged: FlaggedMessage) -> None:
        if not _is_listed(flagged):
            return
        self.total += 1
        self._kept[self.total] = flagged
        self._by_kind[_kind(flagged)].append(self.total)
        if len(self._kept) > _MOST_KEPT:
            self._thin_the_commonest_kind()

    def sample(
        self, most: int, wanted: Callable[[FlaggedMessage], object] = bool
    ) -> list[FlaggedMessage]:
        """Return a few of the wanted rows, in the order that they were sent."""
        kinds = [[row for row in rows if wanted(self._kept[row])] for rows in self._kinds()]
        return self._first(most, _in_turn(kinds))

    def for_report(self, victims: Sequence[str], aggressors: Sequence[str]) -> list[FlaggedMessage]:
        """Return as many as a page can take, given the members whom it names, the worst first.

        Each of them gets a row if there is room, and the first few get a full share.
        """
        received: defaultdict[str, Rows] = defaultdict(list)
        sent: defaultdict[str, Rows] = defaultdict(list)
        for row, flagged in self._kept.items():
            sent[flagged.entry.author.id].append(row)
            if victim := victim_of(flagged):
                received[victim.id].append(row)
        by_victim = [received[member] for member in victims]
        by_aggressor = [sent[member] for member in aggressors]
        first_rows = [[rows[0] for rows in each if rows] for each in (by_victim, by_aggressor)]
        one_each = islice(_in_turn(first_rows), SIZE * 2 // 3)
        featured = by_victim[:_FEATURED_MEMBERS] + by_aggressor[:_FEATURED_MEMBERS]
        return self._first(SIZE, chain(one_each, _in_turn(self._kinds() + featured)))

    def _kinds(self) -> list[Rows]:
        """Return each kind's rows, the gravest kind first. They are shuffled to span the chat."""
        kinds = sorted(self._by_kind.values(), key=lambda rows: _gravity(self._kept[rows[0]]))
        chance = Random(0)
        return [chance.sample(rows, len(rows)) for rows in reversed(kinds)]

    def _first(self, most: int, rows: Iterable[int]) -> list[FlaggedMessage]:
        return [self._kept[row] for row in sorted(islice(dict.fromkeys(rows), most))]

    def _thin_the_commonest_kind(self) -> None:
        rows = max(self._by_kind.values(), key=len)
        for row in rows[1::2]:
            del self._kept[row]
        del rows[1::2]


def _kind(flagged: FlaggedMessage) -> Hashable:
    verdict = flagged.verdict
    grounds = (verdict.certainty, *verdict.reasons[:1], *verdict.decision.patterns)
    return (
        _gravity(flagged),
        grounds,
        verdict.circumstances[-1:],
        flagged.disputed,
        mistake_in(flagged),
    )


def _gravity(flagged: FlaggedMessage) -> tuple[bool, bool, int]:
    decision = flagged.verdict.decision
    return not decision.while_muted, decision.urgent, _RANKS[flagged.verdict.treatment]


def _in_turn(lists: Iterable[Rows]) -> Iterable[int]:
    """Take the first row of each list, then the second of each, and so on."""
    return filter(None, chain.from_iterable(zip_longest(*lists)))
