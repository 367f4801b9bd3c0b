"""Running totals of what the bot would have done. They stay small however long the chat is."""

from collections import Counter
from dataclasses import dataclass, field

from bot.judging.verdict import Treatment, Verdict
from bot.simulation.replay.flagged import FlaggedMessage
from bot.simulation.results.harm import is_spared
from bot.simulation.results.mistakes import MistakeKind, mistake_in
from policies.decision import Action
from policies.durations import HOUR
from policies.message import Person

MEMBER_FIGURES = ("delete", "warn", "strikes", "mute")  # those that are shown for each member


@dataclass
class Totals:
    """What one policy would have done, leaving out messages that its mutes would have stopped."""

    name: str = ""
    acted_on: int = 0
    actions: Counter[Action] = field(default_factory=Counter)
    strikes: int = 0
    urgent: int = 0
    spared: int = 0
    punished: set[str] = field(default_factory=set)

    def add(self, author: Person, verdict: Verdict) -> None:
        decision = verdict.decision
        if decision.while_muted:
            return
        self.acted_on += bool(decision.actions)
        self.actions.update(decision.actions)
        self.strikes += decision.strike
        self.urgent += decision.urgent
        self.spared += is_spared(verdict)
        if verdict.punished and author.id:
            self.punished.add(author.id)

    @property
    def figures(self) -> dict[str, int]:
        return {
            "acted_on": self.acted_on,
            **{action.value: self.actions[action] for action in Action},
            "urgent": self.urgent,
            "strikes": self.strikes,
            "members": len(self.punished),
            "spared": self.spared,
        }


@dataclass
class MemberRecord:
    """What one member drew, and what for."""

    person: Person
    totals: Totals = field(default_factory=Totals)
    reasons: Counter[str] = field(default_factory=Counter)  # catalogue keys

    @property
    def main_reasons(self) -> list[str]:
        return [reason for reason, _ in self.reasons.most_common(3)]


class Tally:
    """Every policy's totals, and the main policy's by member and by the exporter's hour."""

    def __init__(self, policy_names: list[str]) -> None:
        self.totals = [Totals(name) for name in policy_names]
        self.disputed = 0
        self.mistakes: Counter[MistakeKind] = Counter()
        self.treatments: Counter[tuple[int, Treatment]] = Counter()
        self.referrals: Counter[tuple[int, bool]] = Counter()  # by hour and urgency
        self._records: dict[str, MemberRecord] = {}

    def add(self, flagged: FlaggedMessage) -> None:
        for totals, verdict in zip(self.totals, flagged.verdicts, strict=True):
            totals.add(flagged.entry.author, verdict)
        self.disputed += flagged.disputed
        if mistake := mistake_in(flagged):
            self.mistakes[mistake] += 1
        treatment = flagged.verdict.treatment
        if treatment and not flagged.verdict.decision.while_muted:
            self._add_response(flagged, treatment)

    def worst_records(self) -> list[MemberRecord]:
        def weight(record: MemberRecord) -> tuple[int, int]:
            return record.totals.strikes, record.totals.acted_on

        return sorted(self._records.values(), key=weight, reverse=True)

    def _add_response(self, flagged: FlaggedMessage, treatment: Treatment) -> None:
        entry, verdict = flagged.entry, flagged.verdict
        if entry.moment:
            hour = int(entry.moment.wall // HOUR)
            self.treatments[hour, treatment] += 1
            if Action.ESCALATE in verdict.decision.actions:
                self.referrals[hour, verdict.decision.urgent] += 1
        if verdict.punished and entry.author.id:
            if entry.author.id not in self._records:
                self._records[entry.author.id] = MemberRecord(entry.author)
            record = self._records[entry.author.id]
            record.totals.add(entry.author, verdict)
            record.reasons.update(verdict.reasons)
