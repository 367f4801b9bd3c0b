"""Running messages through the live bot's judge, on the export's own clock."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import inf

from bot.judging.judge import Judge, ScreenedMessage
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
        self.judge = Judge(classifier)
        self._policy = policy
        self._ledgers: defaultdict[str, Ledger] = defaultdict(Ledger)

    def screen(self, batch: Sequence[AdmittedEntry]) -> list[ScreenedMessage]:
        return self.judge.screen([(each.message, self._policy) for each in batch])

    def decide(self, screened: ScreenedMessage, *, alone: bool) -> Verdict:
        ledger = Ledger() if alone else self._ledgers[screened.message.chat]
        verdict = self.judge.decide(screened, ledger)
        decision = verdict.decision
        if decision.offence and Action.BAN in decision.actions:
            # The live bot never hears from a banned member again, but the export goes on.
            ledger.remember(replace(decision.offence, muted_until=inf))
        return verdict


class Replayer:
    """Judges each batch under every policy. The classifier's cache serves all but the first."""

    def __init__(self, classifier: Classifier, policies: Sequence[Policy]) -> None:
        self.unsent = 0  # messages, harmless ones too, from members whom the main policy muted
        self._tracks = [_Track(classifier, policy) for policy in policies]
        self._muted_until: dict[tuple[str, str], float] = {}
        self._last_suspect: dict[str, ExportEntry] = {}

    @property
    def judge(self) -> Judge:
        """The main policy's."""
        return self._tracks[0].judge

    def replay(self, batch: Sequence[AdmittedEntry]) -> Iterator[FlaggedMessage]:
        by_track = [track.screen(batch) for track in self._tracks]
        suspects = {
            place for screened in by_track for place, each in enumerate(screened) if each.suspect
        }
        for place, (message, entry, before) in enumerate(batch):
            member = (message.chat, message.author.id)
            if member in self._muted_until and not entry.alone:
                self.unsent += message.time < self._muted_until[member]
            if place not in suspects and not entry.label:  # abuse that was missed is listed too
                continue
            verdicts = tuple(
                track.decide(screened[place], alone=entry.alone)
                for track, screened in zip(self._tracks, by_track, strict=True)
            )
            if not entry.alone and (until := _silenced_until(verdicts[0].decision)):
                self._muted_until[member] = until
            clean = before is not self._last_suspect.get(message.chat)
            self._last_suspect[message.chat] = entry
            yield FlaggedMessage(entry, message.target, before, clean, verdicts)


def _silenced_until(decision: Decision) -> float | None:
    if Action.BAN in decision.actions:
        return inf
    return decision.offence.muted_until if decision.offence else None


def _effect(decision: Decision) -> tuple[object, ...]:
    return decision.actions, decision.strike, decision.mute_seconds, decision.urgent
