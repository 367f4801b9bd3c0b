"""Held messages outside the intake: after a restart, and when their target reports one."""

from functools import partial

from bot.casework.consequences import apply_settling, follow_up
from bot.casework.context import PlatformContext
from bot.domain.cases import Case
from bot.store.database import Transaction
from bot.store.ledger_cache import load_members_ledger
from policies.decision import Hold
from policies.message import Person
from policies.receptions import REPLY_SECONDS


async def resume_holds(context: PlatformContext, now: float) -> None:
    """Have the judge listen again for the targets of the messages that are still held."""
    noted = await context.database.transact(
        lambda store: store.cases.noted_since(now - REPLY_SECONDS)
    )
    chats = {group.id: group.chat for group in context.groups if context.serves(group)}
    for group, offence in noted:
        if group in chats and (offence.hold is Hold.WAITING or offence.gesture):
            context.judge.resume(chats[group], offence)


async def release_reported(
    store: Transaction, context: PlatformContext, case: Case, reporter: Person, now: float
) -> Case:
    """If a case's target reports it, act on all that is held against them. Return the case."""
    group = context.groups.get(case.group)
    if not (group and case.offence.everyday) or case.live != group.enforces_at(now):
        return case
    await store.cases.lock(group.id)
    load = partial(load_members_ledger, store, group, now=now, live=case.live)
    own = (await load([reporter.id])).concerning(reporter.id)
    teasers = {each.author for each in own if each.hold is Hold.WAITING}
    ledger = await load({reporter.id, case.author.id, *teasers})
    ledger.remember(case.offence)
    decisions = context.judge.hear_report(case.offence.key, reporter.id, ledger, group.policy, now)
    by_key = {each.offence.key: each for each in decisions if each.offence}
    held = await store.cases.by_key(by_key) | {(group.id, case.offence.key): case}
    decided = [
        (apply_settling(held[group.id, key], decision, reporter, now), decision)
        for key, decision in by_key.items()
    ]
    await store.cases.revise([each for each, _ in decided])
    await follow_up(store, [group], decided, now, automatic=True)
    return next((each for each, _ in decided if each.number == case.number), case)
