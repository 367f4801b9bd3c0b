"""Running messages through the live bot's judge, on the export's own clock."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import inf

from bot.judging.judge import Judge
from bot.judging.screened import ScreenedMessage
from bot.judging.verdict import Verdict
from bot.simulation.exports.entry import ExportEntry
from bot.simulation.replay.entry_filter import AdmittedEntry
from bot.simulation.replay.flagged import FlaggedMessage, PendingMessages
from classifiers.classifier import Classifier
from policies.context import AT_NO_MEMBER, Circumstance, Context
from policies.decision import Action, Decision
from policies.history import Ledger
from policies.message import Message, Person
from policies.schema import Policy

Screenings = Sequence[Sequence[ScreenedMessage]]  # a batch, as each policy screened it

_MAIN = 0  # policies are numbered, and this is the main one
_BATCHES_KEPT = 3  # for finding the earlier pieces of a message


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
        for decision in (*verdict.settled, verdict.decision):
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
        self._pending = PendingMessages()
        self._batches: deque[tuple[Sequence[AdmittedEntry], Screenings]] = deque(
            maxlen=_BATCHES_KEPT
        )

    @property
    def judge(self) -> Judge:
        """The main policy's judge."""
        return self._tracks[_MAIN].judge

    def replay(self, batches: Iterable[Sequence[AdmittedEntry]]) -> Iterator[FlaggedMessage]:
        """Yield each flagged message once later messages can no longer change its verdicts."""
        for batch in batches:
            self._take(batch)
            yield from self._pending.overflow()
        yield from self._pending.rest()

    def _take(self, batch: Sequence[AdmittedEntry]) -> None:
        by_track = [track.screen(batch) for track in self._tracks]
        self._batches.append((batch, by_track))
        noticed = {
            place
            for screened in by_track
            for place, each in enumerate(screened)
            if each.suspect or (each.assessment.abusive and not each.message.exempt)
        }
        for place, admitted in enumerate(batch):
            message, entry = admitted.message, admitted.entry
            member = (message.chat, message.author.id)
            if member in self._muted_until and not entry.alone:
                self.unsent += message.time < self._muted_until[member]
            if place in noticed or entry.label:  # abuse that was missed is listed too
                self._judge(admitted, [screened[place] for screened in by_track])

    def _judge(self, admitted: AdmittedEntry, by_track: Sequence[ScreenedMessage]) -> None:
        verdicts = []
        for policy, (track, screened) in enumerate(zip(self._tracks, by_track, strict=True)):
            if screened.resented:
                self._reopen(
                    policy, screened.resented, track.decide(screened.resented, alone=False)
                )
            verdicts.append(track.decide(screened, alone=admitted.entry.alone))
            self._follow_up(policy, screened.message, verdicts[-1], alone=admitted.entry.alone)
        only_responds = not any(each.suspect_itself or each.assessment.abusive for each in by_track)
        if not admitted.message.exempt and (admitted.entry.label or not only_responds):
            self._flag(admitted, _target(by_track[0].message, verdicts[0]), tuple(verdicts))

    def _reopen(self, policy: int, resented: ScreenedMessage, verdict: Verdict) -> None:
        message = resented.message
        self._follow_up(policy, message, verdict, alone=False)
        if verdict.decision.offence and (flagged := self._earlier(message.chat, message.key)):
            flagged.revise(policy, verdict)
            flagged.target = message.target

    def _follow_up(self, policy: int, message: Message, verdict: Verdict, *, alone: bool) -> None:
        """Update the earlier messages that a verdict settles or deletes, and note any mute."""
        for decision in verdict.settled:
            offence = decision.offence
            if offence and (held := self._pending.find(message.chat, offence.key)):
                held.revise(policy, held.verdicts[policy].after(decision))
                if held.target is None and offence.target == message.author.id:
                    held.target = message.author
        for decision in (*verdict.settled, verdict.decision):
            for key in decision.pieces:
                if piece := self._earlier(message.chat, key):
                    piece.revise(policy, _deleted_with(decision, piece.verdicts[policy]))
            until = _silenced_until(decision)
            if until and decision.offence and policy == _MAIN and not alone:
                self._muted_until[message.chat, decision.offence.author] = until

    def _flag(
        self, admitted: AdmittedEntry, target: Person | None, verdicts: tuple[Verdict, ...]
    ) -> FlaggedMessage:
        message, entry, before = admitted
        clean = before is not self._last_suspect.get(message.chat)
        self._last_suspect[message.chat] = entry
        flagged = FlaggedMessage(entry, target, before, clean, verdicts)
        self._pending.add(message, flagged)
        return flagged

    def _earlier(self, chat: str, key: str) -> FlaggedMessage | None:
        """Return a recent message, flagging it now if it had seemed harmless."""
        if flagged := self._pending.find(chat, key):
            return flagged
        for batch, by_track in reversed(self._batches):
            for place, admitted in enumerate(batch):
                if (admitted.message.key, admitted.message.chat) == (key, chat):
                    screened = (each[place] for each in by_track)
                    verdicts = tuple(Verdict(each.words, each.assessment) for each in screened)
                    return self._flag(admitted, None, verdicts)
        return None


def _target(message: Message, verdict: Verdict) -> Person | None:
    return None if verdict.context.aimed_at in AT_NO_MEMBER else message.target


def _deleted_with(whole: Decision, piece: Verdict) -> Verdict:
    actions = (Action.DELETE, *piece.decision.actions)
    decision = replace(
        piece.decision, actions=actions, rule=whole.rule, while_muted=whole.while_muted
    )
    context = Context(circumstances=(Circumstance.FRAGMENTS,))
    return replace(piece, decision=decision, context=context)


def _silenced_until(decision: Decision) -> float | None:
    if Action.BAN in decision.actions:
        return inf
    return decision.offence.muted_until if decision.offence else None
