"""What a moderator can do: sanction a member, and settle a case."""

from dataclasses import replace

from bot import clock
from bot.casework.consequences import ACTION_OF, apply, follow_up
from bot.casework.recorder import new_case
from bot.domain.cases import OVERTURNED, Appeal, Case, Evidence, Origin, Status
from bot.domain.groups import Group
from bot.domain.refusals import Refusal
from bot.domain.tasks import Kind, Task
from bot.store.database import Transaction
from bot.store.ledger_cache import load_ledger
from bot.store.tallies import Measure
from policies.decision import Action, Offence
from policies.engine import impose
from policies.message import Message
from policies.schema import Response

_OWED_TO_MEMBER = (Kind.DELETE, Kind.MUTE, Kind.BAN, Kind.NOTICE)
_OWED_TO_MODERATORS = (Kind.ALERT, Kind.REMIND)
_UNDOES = {Action.MUTE: Kind.UNMUTE, Action.BAN: Kind.UNBAN}


async def order(
    transaction: Transaction, group: Group, about: Message, response: Response, by: str, note: str
) -> Case:
    """Open a case on a moderator's word."""
    now = clock.now()
    number = await transaction.cases.next_number(group.id)
    offence = Offence(key=f"order:{about.key}:{now}", author=about.author.id, time=now)
    case = new_case(group, number, about, offence, Origin.MODERATOR, now)
    case = replace(case, handled_by=by, evidence=Evidence.of(about, about.text, note=note))
    await transaction.cases.add([case])
    return await sentence(transaction, group, case, response)


async def sentence(transaction: Transaction, group: Group, case: Case, response: Response) -> Case:
    """Add to what a case has drawn. It never earns a second strike."""
    now = clock.now()
    ledger = await load_ledger(transaction, group, now, live=True)
    offence = case.offence
    if not case.live:
        offence = replace(offence, actions=(), strike=False, tallied=False, muted_until=None)
    failed = replace(offence, actions=tuple(a for a in offence.actions if a not in case.failures))
    ledger.remember(failed)
    message = Message(group.chat, case.channel, case.message_id, case.author, now, "")
    history = replace(ledger.history(message), earlier=failed)
    decision = impose(offence, response, group.policy, history, now)
    case = apply(replace(case, live=True), decision, now)
    undoing = [_UNDOES[action] for action in decision.actions if action in _UNDOES]
    await transaction.tasks.cancel(group.id, undoing, member=offence.author)
    await transaction.cases.revise([case])
    await follow_up(transaction, [(case, decision)], now, automatic=False)
    return case


async def settle(transaction: Transaction, case: Case, status: Status, by: str = "") -> Case:
    """Take a case out of the queue, and tell those who wait on it."""
    tasks = []
    ruled_before = case.appeal is Appeal.WAITING and bool(case.handled_by)
    if case.status is Status.OPEN and case.reported and not ruled_before:
        tasks += [
            Task(case.group, Kind.TELL_REPORTER, case.number, member=reporter)
            for reporter in await transaction.reports.reporters(case.group, case.number)
        ]
    if case.appeal is Appeal.WAITING:
        tasks.append(Task(case.group, Kind.TELL_APPELLANT, case.number, member=case.author.id))
        case = replace(case, appeal=Appeal.HEARD)
    await transaction.tasks.cancel(case.group, _OWED_TO_MODERATORS, case=case.number)
    case = replace(case, status=status, handled_by=by)
    if status in OVERTURNED:
        case = await _undo(transaction, case)
        await transaction.cases.revise([case])
    else:
        await transaction.cases.save([case])
    await transaction.tasks.add(*tasks)
    return case


async def count_mistake(transaction: Transaction, case: Case) -> None:
    if case.origin is Origin.POLICY and case.rule:
        terms = [(case.group, Measure.OVERTURNED_TERM, term) for term in set(case.evidence.terms)]
        rule = (case.group, Measure.OVERTURNED_RULE, case.rule)
        await transaction.tallies.add([rule, *terms], clock.now())


async def forget_mutes(transaction: Transaction, group: int, member: str) -> None:
    """Record that a member is muted no longer, so that they can earn strikes again."""
    now = clock.now()
    await transaction.cases.revise(
        [
            replace(case, offence=replace(case.offence, muted_until=None), mute_end=now)
            for case in await transaction.cases.of_member(member, group)
            if case.live and (case.offence.muted_until or case.mute_end > now)
        ]
    )


async def forget_bans(transaction: Transaction, group: int, member: str) -> None:
    """Record that a member is banned no longer, so that an old ban does not outlast a pardon."""
    record = await transaction.cases.of_member(member, group)
    await transaction.cases.save([replace(case, unbanned=True) for case in record if case.bans])


async def withdraw(transaction: Transaction, group: int, member: str, kind: Kind) -> None:
    """Cancel the mutes or bans still owed to a member, so that no notice claims them."""
    cancelled = await transaction.tasks.cancel(group, [kind], member=member)
    cases = await transaction.cases.numbered(group, {task.case for task in cancelled})
    await transaction.cases.save(
        [replace(c, failures=c.failures | {ACTION_OF[kind]: Refusal.WITHDRAWN}) for c in cases]
    )


async def _undo(transaction: Transaction, case: Case) -> Case:
    """Take back one case's strike and sanction, and leave the member's other cases alone."""
    member = case.author.id
    await transaction.tasks.cancel(case.group, _OWED_TO_MEMBER, case=case.number)
    if case.mutes_at(clock.now()):
        await transaction.tasks.add(Task(case.group, Kind.LIFT_MUTE, case.number, member=member))
    if case.bans:
        others = await transaction.cases.of_member(member, case.group)
        if not any(other.bans for other in others if other.number != case.number):
            await transaction.tasks.add(Task(case.group, Kind.UNBAN, case.number, member=member))
    return replace(case, offence=replace(case.offence, void=True))
