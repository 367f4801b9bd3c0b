"""Running totals of a replay, which stay small however long the chat is."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from bot.judging.verdict import Treatment, Verdict
from bot.simulation.replay.replayer import FlaggedMessage
from bot.text.posts import name_of
from classifiers.severity import Level
from classifiers.taxonomy import Category
from policies.decision import Action
from policies.durations import HOUR
from policies.message import Person


@dataclass
class Totals:
    """What one policy would have done, leaving out messages that its mutes would have stopped."""

    name: str
    acted_on: int = 0
    actions: Counter[Action] = field(default_factory=Counter)
    strikes: int = 0
    urgent: int = 0
    punished: set[str] = field(default_factory=set)

    def add(self, author: Person, verdict: Verdict) -> None:
        decision = verdict.decision
        if decision.while_muted:
            return
        self.acted_on += bool(decision.actions)
        self.actions.update(decision.actions)
        self.strikes += decision.strike
        self.urgent += decision.urgent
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
        }


@dataclass
class MemberRecord:
    """What one member drew, and what for."""

    totals: Totals
    reasons: Counter[str] = field(default_factory=Counter)  # catalogue keys

    @property
    def main_reasons(self) -> list[str]:
        return [reason for reason, _ in self.reasons.most_common(3)]


class Tally:
    """Every policy's totals, and the main policy's by member, category and hour."""

    def __init__(self, policy_names: list[str]) -> None:
        self.totals = [Totals(name) for name in policy_names]
        self.disputed = 0
        self.records: dict[str, MemberRecord] = {}
        self.categories: defaultdict[Category, Counter[Level]] = defaultdict(Counter)
        self.attackers: defaultdict[str, Counter[str]] = defaultdict(Counter)  # by target
        self.people: dict[str, Person] = {}
        self.treatments: Counter[tuple[int, Treatment]] = (
            Counter()
        )  # by hour on the exporter's clock
        self.referrals: Counter[tuple[int, bool]] = Counter()  # by hour and urgency

    def add(self, flagged: FlaggedMessage) -> None:
        for totals, verdict in zip(self.totals, flagged.verdicts, strict=True):
            totals.add(flagged.entry.author, verdict)
        self.disputed += flagged.disputed
        if not flagged.verdict.decision.while_muted:
            self._add_abuse(flagged)
            if treatment := flagged.verdict.treatment:
                self._add_response(flagged, treatment)

    def worst_records(self) -> list[MemberRecord]:
        def weight(record: MemberRecord) -> tuple[int, int]:
            return record.totals.strikes, record.totals.acted_on

        return sorted(self.records.values(), key=weight, reverse=True)

    def most_targeted(self) -> list[tuple[str, Counter[str]]]:
        return sorted(self.attackers.items(), key=lambda each: -each[1].total())

    def commonest_categories(self) -> list[tuple[Category, Counter[Level]]]:
        return sorted(self.categories.items(), key=lambda each: -each[1].total())

    def _add_abuse(self, flagged: FlaggedMessage) -> None:
        decision, author, target = flagged.verdict.decision, flagged.entry.author, flagged.target
        offence = decision.offence
        # A report that a team reads should not name someone as an attacker on one unsure guess.
        if not (offence and offence.categories and (offence.sure or offence.patterns)):
            return
        self.categories[offence.categories[0]][decision.severity.level] += 1
        if target and author.id and target.id != author.id:
            self.people[author.id], self.people[target.id] = author, target
            self.attackers[target.id][author.id] += 1

    def _add_response(self, flagged: FlaggedMessage, treatment: Treatment) -> None:
        entry, verdict = flagged.entry, flagged.verdict
        if entry.moment:
            hour = int(entry.moment.wall // HOUR)
            self.treatments[hour, treatment] += 1
            if Action.ESCALATE in verdict.decision.actions:
                self.referrals[hour, verdict.decision.urgent] += 1
        if verdict.punished and entry.author.id:
            if entry.author.id not in self.records:
                self.records[entry.author.id] = MemberRecord(Totals(name_of(entry.author)))
            record = self.records[entry.author.id]
            record.totals.add(entry.author, verdict)
            record.reasons.update(verdict.reasons)
