"""From a batch's suspect messages to stored cases."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from bot import clock
from bot.casework.consequences import apply, apply_settling, follow_up
from bot.casework.new_cases import evidence_of, new_case
from bot.domain.cases import OVERTURNED, Appeal, Case, Origin, Status
from bot.domain.groups import Group
from bot.judging.judge import Judge
from bot.judging.screened import ScreenedMessage
from bot.store.cases import Counters
from bot.store.database import Database, Transaction
from bot.store.ledger_cache import LedgerCache
from policies.decision import Decision
from policies.history import Ledger
from policies.message import Person


class CaseRecorder:
    """Decides a batch, and stores its cases and the tasks they owe in one transaction."""

    def __init__(self, database: Database, judge: Judge) -> None:
        self._database = database
        self._judge = judge
        self._ledgers = LedgerCache()

    async def record(self, suspects: Sequence[tuple[Group, ScreenedMessage]]) -> list[Decision]:
        """Store the suspects' cases, and return the new decisions. A redelivery yields none."""
        recording = await self._database.transact(
            lambda store: _Recording(store, self._judge, self._ledgers).record(suspects)
        )
        for (group_id, live), (group, ledger) in recording.ledgers.items():
            self._ledgers.keep(group, recording.counters[group_id].revision, ledger, live=live)
        return [decision for _, decision in recording.decided]


class _Recording:
    """Records a batch's cases in one transaction, which may be retried."""

    def __init__(self, store: Transaction, judge: Judge, cache: LedgerCache) -> None:
        self._judge = judge
        self._store = store
        self._cache = cache
        self._now = clock.now()
        self._cases: dict[tuple[int, str], Case] = {}
        self._stored: set[tuple[int, str]] = set()
        self.counters: dict[int, Counters] = {}
        self.ledgers: dict[tuple[int, bool], tuple[Group, Ledger]] = {}
        self.decided: list[tuple[Case, Decision]] = []

    async def record(self, suspects: Sequence[tuple[Group, ScreenedMessage]]) -> "_Recording":
        cases = self._store.cases
        self.counters = await cases.counters({group.id for group, _ in suspects})
        await self._load({suspect.message.key for _, suspect in suspects})
        for group, suspect in suspects:
            await self._record_one(group, suspect)
        if self.decided:
            changed = {(case.group, case.offence.key): case for case, _ in self.decided}
            await cases.advance(self.counters)
            await cases.add([case for key, case in changed.items() if key not in self._stored])
            await cases.save([case for key, case in changed.items() if key in self._stored])
            groups = (group for group, _ in suspects)
            await follow_up(self._store, groups, self.decided, self._now, automatic=True)
            await self._close_superseded()
        return self

    async def _load(self, keys: Collection[str]) -> None:
        found = await self._store.cases.by_key(keys)
        self._stored.update(found)
        self._cases = found | self._cases

    async def _close_superseded(self) -> None:
        """Take cases out of the queue that an alert now covers, unless a member waits on them."""
        keys = {key for _, decision in self.decided for key in decision.supersedes}
        if not keys:
            return
        cases = self._store.cases
        await cases.save(
            [
                replace(case, status=Status.CLOSED)
                for case in (await cases.by_key(keys)).values()
                if case.status is Status.OPEN and not case.reported and case.appeal is Appeal.NONE
            ]
        )

    async def _record_one(self, group: Group, suspect: ScreenedMessage) -> None:
        message = suspect.message
        live = group.enforces_at(message.time)
        case = self._cases.get((group.id, message.key))
        if case and case.penalised and not live:
            return  # an edit seen in watch mode must not overwrite a real sanction
        ledger = await self._ledger(group, message.time, live=live)
        if case:
            # Actions recorded in watch mode were never carried out, so they do not count.
            ledger.remember(case.offence if case.live == live else replace(case.offence, void=True))
        is_new = case is not None and (
            _is_unjudged(suspect, case) or _is_new_offence(suspect, case)
        )
        afresh = live and is_new
        protected = group.protected_at(message.time)
        verdict = self._judge.decide(
            suspect, ledger, friends=group.friends, protected=protected, afresh=afresh
        )
        for settling in verdict.settled:
            await self._record_settling(group, settling, message.author)
        decision = verdict.decision
        if decision.offence is None:
            return
        if case is None:
            number = self.counters[group.id].next_case()
            case = new_case(group, number, message, decision.offence, Origin.POLICY, self._now)
        elif case.status in OVERTURNED:
            case = replace(case, status=Status.NOTED, handled_by="")
        evidence = replace(evidence_of(message, verdict), plea=case.evidence.plea)
        case = apply(replace(case, live=live, evidence=evidence), decision, self._now)
        self._cases[group.id, message.key] = case
        self.decided.append((case, decision))

    async def _record_settling(self, group: Group, decision: Decision, by: Person) -> None:
        """Record what a later message has decided about an earlier one."""
        key = decision.offence.key if decision.offence else ""
        if (group.id, key) not in self._cases:
            await self._load([key])
        if case := self._cases.get((group.id, key)):
            case = self._cases[group.id, key] = apply_settling(case, decision, by, self._now)
            self.decided.append((case, decision))

    async def _ledger(self, group: Group, moment: float, *, live: bool) -> Ledger:
        if (group.id, live) not in self.ledgers:
            revision = self.counters[group.id].revision
            ledger = await self._cache.take(self._store, group, revision, moment, live=live)
            self.ledgers[group.id, live] = (group, ledger)
        return self.ledgers[group.id, live][1]


def _is_unjudged(suspect: ScreenedMessage, case: Case) -> bool:
    """Say whether a report got ahead of its message, as one can during a raid."""
    is_only_reported = case.origin is Origin.REPORT and case.status is Status.OPEN
    return suspect.message.original and is_only_reported and not (case.rule or case.offence.hold)


def _is_new_offence(edit: ScreenedMessage, case: Case) -> bool:
    """Say whether a message that went unpunished has been edited into other abuse.

    It need not be worse than before, or a member could keep one such message to insult with.
    """
    if edit.message.original:
        return False
    if case.status in OVERTURNED:
        # A moderator accepted these terms, so only a new term makes it a new offence.
        return not set(edit.terms) <= set(case.evidence.terms)
    return not case.live and edit.words != case.evidence.words
