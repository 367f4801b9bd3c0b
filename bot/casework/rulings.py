"""What a moderator can do: sanction a member, and settle a case."""

from collections.abc import Collection
from dataclasses import replace

from bot import clock
from bot.casework.consequences import (
    ACTION_OF,
    OWED_TO_MODERATORS,
    REMIND_AFTER,
    apply,
    follow_up,
    next_digest,
    task_for_member,
)
from bot.casework.new_cases import evidence_of, new_case
from bot.domain.cases import OVERTURNED, Appeal, Case, Origin, Status
from bot.domain.groups import Group
from bot.domain.refusals import Refusal
from bot.domain.tasks import Kind, Task
from bot.judging.verdict import Verdict
from bot.store.database import Transaction
from bot.store.ledger_cache import load_members_ledger
from bot.store.tallies import Measure
from policies.decision import SANCTIONS, Action, Offence
from policies.durations import HOUR
from policies.engine import impose
from policies.message import Message, Person
from policies.schema import Response

_OWED_TO_MEMBER = (Kind.DELETE, Kind.MUTE, Kind.BAN, Kind.NOTICE)
_UNDOES = {Action.MUTE: Kind.UNMUTE, Action.BAN: Kind.UNBAN}


def response_of(*actions: Action, mute: int = HOUR, strike: bool = False) -> Response:
    return Response.model_construct(actions=frozenset(actions), mute=mute, strike=strike)


async def order(
    store: Transaction,
    group: Group,
    about: Message,
    verdict: Verdict,
    response: Response,
    by: Person,
    *,
    note: str = "",
    ban_seconds: int | None = None,
) -> Case:
    """Open a case for a moderator's command, such as /warn, and impose its sanction."""
    now = clock.now()
    number = await store.cases.next_number(group.id)
    offence = Offence(key=f"order:{about.key}:{now}", author=about.author.id, time=now)
    case = new_case(group, number, about, offence, Origin.MODERATOR, now)
    # An order has no target, so /forgetme could not find a target's name here.
    evidence = replace(evidence_of(about, verdict), note=note, target_name="")
    case = replace(case, evidence=evidence, note_is_public=True, ban_seconds=ban_seconds)
    case = case.ruled_by(by)
    if ban_seconds is not None:  # it takes the place of any earlier ban
        await forget_bans(store, group.id, about.author.id)
    await store.cases.add([case])
    await uphold_waiting(store, group, [about.key], by)
    return await sentence(store, group, case, response)


async def uphold_waiting(
    store: Transaction, group: Group, keys: Collection[str], by: Person
) -> None:
    """Confirm the waiting cases of messages that a moderator has dealt with by a command.

    An appeal and an incident are about more than the message, so they still wait.
    """
    for case in (await store.cases.by_key(keys)).values():
        is_about_more = case.appeal is Appeal.WAITING or case.raises_incident
        if case.group == group.id and case.status is Status.OPEN and not is_about_more:
            await settle(store, case, Status.CONFIRMED, by)


async def sentence(store: Transaction, group: Group, case: Case, response: Response) -> Case:
    """Add a moderator's sanction to a case. One case never gives more than one strike."""
    now = clock.now()
    offence = case.offence
    ledger = await load_members_ledger(store, group, [offence.author], now, live=True)
    if not case.live:
        offence = replace(offence, actions=(), strike=False, tallied=False, muted_until=None)
    repeatable = set(case.failures)
    if case.unbanned and Action.BAN in response.actions:  # a kick, or a ban that has ended
        case = replace(case, unbanned=False, ban_seconds=None)
        repeatable.add(Action.BAN)
    standing = replace(offence, actions=tuple(a for a in offence.actions if a not in repeatable))
    ledger.remember(standing)
    message = Message(group.chat, case.channel, case.message_id, case.author, now, "")
    history = replace(ledger.history(message), earlier=standing)
    decision = impose(offence, response, group.policy, history, now)
    case = apply(replace(case, live=True), decision, now)
    undoing = [_UNDOES[action] for action in decision.actions if action in _UNDOES]
    await store.tasks.cancel(group.id, undoing, member=offence.author)
    await store.cases.revise([case])
    await follow_up(store, [group], [(case, decision)], now, automatic=False)
    return case


async def settle(store: Transaction, case: Case, status: Status, by: Person | None = None) -> Case:
    """Take a case out of the queue, and tell those who wait on it."""
    tasks = []
    ruled_before = case.appeal is Appeal.WAITING and bool(case.handled_by)
    if case.status is Status.OPEN and case.reported and not ruled_before:
        tasks += [
            Task(case.group, Kind.TELL_REPORTER, case.number, member=reporter)
            for reporter in await store.reports.reporters(case.group, case.number)
        ]
    if case.appeal is Appeal.WAITING or (status in OVERTURNED and case.penalised):
        tasks.append(Task(case.group, Kind.TELL_APPELLANT, case.number, member=case.author.id))
    if case.appeal is Appeal.WAITING:
        case = replace(case, appeal=Appeal.HEARD)
    await store.tasks.cancel(case.group, OWED_TO_MODERATORS, case=case.number)
    case = replace(case, status=status).ruled_by(by)
    if status in OVERTURNED:
        case = await _undo(store, case)
        await store.cases.revise([case])
    else:
        await store.cases.save([case])
    await store.tasks.add(*tasks)
    return case


async def reopen(store: Transaction, case: Case) -> Case:
    """Put a case back in the queue. If it was overturned, what is left of its penalty returns."""
    now, was_overturned = clock.now(), case.offence.void
    if case.counted_as_mistake:
        await count_mistake(store, case, step=-1)
    case = replace(
        case.ruled_by(None),
        offence=replace(case.offence, void=False, cleared_until=0),
        status=Status.OPEN,
        opened_at=now,
        appeal=Appeal.WAITING if case.appeal is Appeal.HEARD else case.appeal,
        counted_as_mistake=False,
    )
    await store.cases.revise([case])
    await store.tasks.add(next_digest(case.group, now))
    if case.offence.urgent:
        reminder = Task(case.group, Kind.REMIND, case.number, due=now + REMIND_AFTER)
        await store.tasks.add(reminder)
    if was_overturned and case.penalised:
        await _reimpose(store, case, now)
    return case


async def _reimpose(store: Transaction, case: Case, now: float) -> None:
    undoing = (Kind.LIFT_MUTE, Kind.UNBAN, Kind.ANNOUNCE, Kind.TELL_APPELLANT)
    await store.tasks.cancel(case.group, undoing, case=case.number)
    owed = {
        # The message may have been spared, if the ruling came before its deletion.
        Kind.DELETE: Action.DELETE in case.imposed and not case.reaction,
        Kind.MUTE: case.mutes_at(now),
        Kind.BAN: case.bans,
        Kind.TELL_APPELLANT: True,
    }
    await store.tasks.add(*(task_for_member(case, kind) for kind, needed in owed.items() if needed))


async def count_mistake(store: Transaction, case: Case, step: int = 1) -> None:
    if case.origin is Origin.POLICY and case.rule:
        terms = [(case.group, Measure.OVERTURNED_TERM, term) for term in set(case.evidence.terms)]
        rule = (case.group, Measure.OVERTURNED_RULE, case.rule)
        await store.tallies.add([rule, *terms], clock.now(), step)


async def forget_mutes(store: Transaction, group: int, member: str) -> None:
    """Record that a member is muted no longer, so that they can earn strikes again."""
    now = clock.now()
    await store.cases.revise(
        [
            replace(case, offence=replace(case.offence, muted_until=None), mute_end=now)
            for case in await store.cases.of_member(member, group)
            if case.live and (case.offence.muted_until or case.mute_end > now)
        ]
    )


async def forget_bans(store: Transaction, group: int, member: str) -> None:
    """Record that a member is banned no longer, so that an old ban does not outlast a pardon."""
    record = await store.cases.of_member(member, group)
    await store.cases.save([replace(case, unbanned=True) for case in record if case.bans])


async def clear_strikes(store: Transaction, group: Group, member: str) -> int:
    """Take back a member's strikes, and the warnings towards the next. Return how many strikes."""
    since = clock.now() - group.policy.strikes.expire_after
    counting = [
        case
        for case in await store.cases.of_member(member, group.id, limit=None)
        if case.live and not case.offence.void and case.offence.time > since
        if case.offence.strike or case.offence.tallied
    ]
    await store.cases.revise(
        [replace(c, offence=replace(c.offence, strike=False, tallied=False)) for c in counting]
    )
    return sum(case.offence.strike for case in counting)


async def give_withheld(store: Transaction, group: Group, case: Case) -> None:
    """Give a case the warning and strike that it was spared because its author seemed muted."""
    policy = group.policy
    rules = (*policy.rules, *policy.category_rules.values(), policy.blocked_rule)
    rule = next((each for each in rules if each.name == case.rule), None)
    if rule and rule.punishes and case.live and case.reviewable:
        sanctions = rule.actions.intersection(SANCTIONS)
        strike = rule.strike and not case.offence.retort
        await sentence(store, group, case, response_of(*sanctions, mute=rule.mute, strike=strike))


async def withdraw(store: Transaction, group: int, member: str, kind: Kind) -> bool:
    """Cancel the mutes or bans still owed to a member. Return whether there were any."""
    cancelled = await store.tasks.cancel(group, [kind], member=member)
    cases = await store.cases.numbered(group, {task.case for task in cancelled})
    await store.cases.save(
        [replace(c, failures=c.failures | {ACTION_OF[kind]: Refusal.WITHDRAWN}) for c in cases]
    )
    return bool(cancelled)


async def _undo(store: Transaction, case: Case) -> Case:
    """Take back one case's strike and sanction, and leave the member's other cases alone."""
    member = case.author.id
    await store.tasks.cancel(case.group, _OWED_TO_MEMBER, case=case.number)
    if case.mutes_at(clock.now()):
        await store.tasks.add(Task(case.group, Kind.LIFT_MUTE, case.number, member=member))
    if case.bans:
        others = await store.cases.of_member(member, case.group)
        if not any(other.bans for other in others if other.number != case.number):
            await store.tasks.add(Task(case.group, Kind.UNBAN, case.number, member=member))
    return replace(case, offence=replace(case.offence, void=True))
