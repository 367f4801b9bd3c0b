"""Results that can be shared: numbered members, days and categories, and nobody's words.

Names cannot be found reliably in free text, so no text is kept at all. Every output is made from
what passes through here.
"""

from dataclasses import replace

from bot.judging.verdict import Verdict
from bot.simulation.exports.entry import Chat, ExportEntry, Moment
from bot.simulation.replay.flagged import FlaggedMessage
from bot.text.catalogues import Catalogue
from classifiers.assessment import Assessment
from classifiers.severity import Severity
from classifiers.taxonomy import Signal
from policies.care import DISTRESS
from policies.context import Context
from policies.durations import DAY
from policies.message import NOBODY, Person
from policies.schema import Preset

_WITHHELD = "…"


class Anonymiser:
    """Numbers members, chats and messages in the order that the results name them."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._people: dict[str, Person] = {}
        self._chats: dict[Chat, Chat] = {}
        self._messages = 0

    def apply(self, flagged: FlaggedMessage) -> FlaggedMessage | None:
        """Return an anonymous copy, or None for distress, which is left out even of totals."""
        if any(verdict.decision.rule == DISTRESS.rule for verdict in flagged.verdicts):
            return None
        return FlaggedMessage(
            entry=self._entry(flagged.entry),
            target=flagged.target and self._person(flagged.target),
            before=None,
            before_is_clean=True,
            verdicts=tuple(map(self._verdict, flagged.verdicts)),
        )

    def chat(self, chat: Chat) -> Chat:
        if chat not in self._chats:
            number = len(self._chats) + 1
            self._chats[chat] = Chat(str(number), self._alias("chat", number))
        return self._chats[chat]

    def policy_name(self, name: str, number: int) -> str:
        """Number a policy of the group's own, whose file may be named after the group."""
        return name if name in list(Preset) else self._alias("policy", number)

    def _entry(self, entry: ExportEntry) -> ExportEntry:
        self._messages += 1  # a platform's own id leads to the message, and Discord's holds a time
        moment = entry.moment
        return ExportEntry(
            self.chat(entry.chat),
            str(self._messages),
            self._person(entry.author),
            # Outputs show only `wall`. The exact time is still needed to gather incidents.
            moment and Moment(moment.time, moment.wall - moment.wall % DAY),
            label=entry.label,
        )

    def _verdict(self, verdict: Verdict) -> Verdict:
        found, decision = verdict.assessment, verdict.decision
        return Verdict(
            words="",
            assessment=Assessment(
                found.probability,
                found.abusive,
                found.sure,
                found.categories,
                aim=found.aim,
                signals=found.signals & {Signal.EXPOSURE},
            ),
            decision=replace(
                decision,
                rule=decision.rule and self._rule(decision.rule),
                severity=Severity(decision.severity.score),
                blocked=(_WITHHELD,) if decision.blocked else (),
            ),
            context=Context(verdict.context.aimed_at, verdict.context.circumstances),
        )

    def _rule(self, name: str) -> str:
        """Hide the name of a group's own rule, which may be a member's."""
        is_ours = any(f"{kind}.{name}" in self._catalogue.entries for kind in ("rule", "category"))
        return name if is_ours else self._catalogue("report.alias.rule")

    def _person(self, person: Person) -> Person:
        if not person.id:
            return NOBODY
        if person.id not in self._people:
            number = len(self._people) + 1
            self._people[person.id] = Person(f"member{number}", self._alias("member", number))
        return self._people[person.id]

    def _alias(self, kind: str, number: int) -> str:
        return self._catalogue(f"report.alias.{kind}", number=number)
