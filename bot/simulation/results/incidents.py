"""Gathering the messages of a pattern into one incident."""

from collections import defaultdict, deque
from dataclasses import dataclass

from bot.simulation.exports.entry import Moment
from bot.simulation.replay.flagged import FlaggedMessage
from bot.simulation.results.harm import victim_of
from policies.decision import Pattern
from policies.history import DEPTH
from policies.message import Person
from policies.schema import Patterns


@dataclass(slots=True)
class Incident:
    """A spell of repeated targeting, a pile-on or a flood."""

    pattern: Pattern
    target: Person | None
    members: dict[str, Person]
    start: Moment
    end: Moment
    messages: int


class IncidentLog:
    """The main policy's incidents. They include messages that a mute would have stopped."""

    def __init__(self, patterns: Patterns) -> None:
        self._incidents: list[Incident] = []
        self._windows = dict(patterns)
        self._open: dict[tuple[str, ...], Incident] = {}
        self._attacks: defaultdict[tuple[str, str], deque[tuple[Moment, Person]]] = defaultdict(
            lambda: deque(maxlen=DEPTH)
        )

    def add(self, flagged: FlaggedMessage) -> None:
        entry, decision = flagged.entry, flagged.verdict.decision
        offence = decision.offence
        if offence is None or entry.moment is None or entry.alone:
            return
        victim = flagged.target.id if flagged.target else ""
        if offence.counts and victim_of(flagged):
            self._attacks[entry.chat.id, victim].append((entry.moment, entry.author))
        for pattern in offence.patterns:
            target = "" if pattern is Pattern.FLOOD else victim
            author = "" if pattern is Pattern.PILE_ON else entry.author.id
            key = (pattern, entry.chat.id, target, author)
            incident = self._open.get(key)
            if incident and offence.time - incident.end.time <= self._windows[pattern].within:
                incident.members[entry.author.id] = entry.author
                incident.end = max(incident.end, entry.moment)  # a held message can come late
                incident.messages += 1
            else:
                self._open[key] = self._begin(pattern, flagged, entry.moment)
                self._incidents.append(self._open[key])

    def largest(self) -> list[Incident]:
        """Return them all, those with a victim first."""
        return sorted(self._incidents, key=lambda each: (each.target is None, -each.messages))

    def _begin(self, pattern: Pattern, flagged: FlaggedMessage, now: Moment) -> Incident:
        """Open an incident, with the messages that led up to it."""
        author, target, window = flagged.entry.author, flagged.target, self._windows[pattern]
        if pattern is Pattern.FLOOD or target is None:
            return Incident(pattern, None, {author.id: author}, now, now, window.count)
        attacks = [
            (moment, attacker)
            for moment, attacker in self._attacks[flagged.entry.chat.id, target.id]
            if 0 <= now.time - moment.time <= window.within
            and (pattern is Pattern.PILE_ON or attacker.id == author.id)
        ] or [(now, author)]
        members = {attacker.id: attacker for _, attacker in attacks}
        return Incident(pattern, target, members, attacks[0][0], now, len(attacks))
