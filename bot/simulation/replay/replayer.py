"""Running messages through the live bot's judge, on the export's own clock."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import inf

from bot.judging.judge import Screen, Suspect
from bot.judging.verdict import Verdict
from bot.simulation.exports.entry import ExportEntry
from bot.simulation.replay.entry_filter import AdmittedEntry
from classifiers.classifier import Classifier
from policies.decision import Action, Decision
from policies.history import Ledger
from policies.message import Person
from policies.schema import Policy


@dataclass(frozen=True, slots=True)
class FlaggedMessage:
    """A message that some policy took a second look at, with each policy's verdict."""

    entry: ExportEntry
    target: Person | None
    before: ExportEntry | None
    before_is_clean: bool
    verdicts: tuple[Verdict, ...]

    @property
    def verdict(self) -> Verdict:
        """The main policy's."""
        return self.verdicts[0]

    @property
    def disputed(self) -> bool:
        return len({_effect(verdict.decision) for verdict in self.verdicts}) > 1


class _Track:
    """One policy's own history of the chats, since its mutes and strikes differ from another's."""

    def __init__(self, classifier: Classifier, policy: Policy) -> None:
        self._classifier = classifier
        self._policy = policy
        self._screen = Screen(classifier)
        self._ledgers: defaultdict[str, Ledger] = defaultdict(Ledger)

    def judge(self, batch: Sequence[AdmittedEntry]) -> dict[int, Verdict]:
        """Return the verdicts on a batch's suspects, by their places in it."""
        places = {id(admitted.message): place for place, admitted in enumerate(batch)}
        verdicts = {}
        for suspect in self._screen.suspects([(each.message, self._policy) for each in batch]):
            place = places[id(suspect.message)]
            ledger = Ledger() if batch[place].entry.alone else self._ledgers[suspect.message.chat]
            verdicts[place] = Verdict(suspect.assessment, _judge(suspect, ledger))
        return verdicts

    def passed(self, text: str) -> Verdict:
        """Return the verdict on a text that only another policy suspects."""
        return Verdict(self._classifier.assess([self._policy.mask(text)])[0])


class Replayer:
    """Judges each batch under every policy. The classifier's cache serves all but the first."""

    def __init__(self, classifier: Classifier, policies: Sequence[Policy]) -> None:
        self.unsent = 0  # messages, harmless ones too, from members whom the main policy muted
        self._tracks = [_Track(classifier, policy) for policy in policies]
        self._muted_until: dict[tuple[str, str], float] = {}
        self._last_suspect: dict[str, ExportEntry] = {}

    def judge(self, batch: Sequence[AdmittedEntry]) -> Iterator[FlaggedMessage]:
        judged = [track.judge(batch) for track in self._tracks]
        suspects = set().union(*judged)
        for place, (message, entry, before) in enumerate(batch):
            member = (message.chat, message.author.id)
            if member in self._muted_until and not entry.alone:
                self.unsent += message.time < self._muted_until[member]
            if place not in suspects:
                continue
            verdicts = tuple(
                found.get(place) or track.passed(entry.text)
                for track, found in zip(self._tracks, judged, strict=True)
            )
            if not entry.alone and (until := _silenced_until(verdicts[0].decision)):
                self._muted_until[member] = until
            clean = before is not self._last_suspect.get(message.chat)
            self._last_suspect[message.chat] = entry
            yield FlaggedMessage(entry, message.target, before, clean, verdicts)


def _judge(suspect: Suspect, ledger: Ledger) -> Decision:
    decision = suspect.judge(ledger)
    if decision.offence and Action.BAN in decision.actions:
        # The live bot never hears from a banned member again, but the export goes on.
        ledger.remember(replace(decision.offence, muted_until=inf))
    return decision


def _silenced_until(decision: Decision) -> float | None:
    if Action.BAN in decision.actions:
        return inf
    return decision.offence.muted_until if decision.offence else None


def _effect(decision: Decision) -> tuple[object, ...]:
    return decision.actions, decision.strike, decision.mute_seconds, decision.urgent
