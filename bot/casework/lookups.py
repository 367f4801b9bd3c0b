"""Reading from the store what a card or a list of cases shows."""

from bot.domain.cases import Case, CaseFile, ReviewQueue
from bot.domain.groups import Group
from bot.platforms.base import Platform
from bot.store.cases import MOST_COUNTED
from bot.store.database import Transaction
from policies.decision import Pattern


async def load_case_file(
    store: Transaction, platform: Platform, group: Group, case: Case
) -> CaseFile:
    return CaseFile(
        case,
        record=await store.cases.of_member(case.author.id, group.id),
        incident=await _incident_cases(store, group, case),
        link=platform.link(group.chat, case.channel, case.message_id) if case.message_id else None,
    )


async def load_queue(store: Transaction, group: Group, listed: int) -> ReviewQueue:
    length = await store.cases.queue_length(group.id)
    return ReviewQueue(
        worst=await store.cases.queue(group.id, listed),
        length=length,
        longer=length >= MOST_COUNTED,
        newest=(await store.cases.counters([group.id]))[group.id].last_case,
    )


async def _incident_cases(store: Transaction, group: Group, case: Case) -> list[Case]:
    offence, windows = case.offence, group.policy.patterns
    reach = {
        Pattern.REPEATED_TARGETING: windows.repeated_targeting.within,
        Pattern.PILE_ON: windows.pile_on.within,
    }
    within = max((reach[each] for each in offence.patterns if each in reach), default=0)
    if not within or offence.target is None:
        return []
    aimed = await store.cases.aimed_at(
        group.id, offence.target, offence.time - within, offence.time + within
    )
    return [
        other
        for other in reversed(aimed)
        if other.number != case.number
        and other.offence.categories
        and not other.offence.void
        and (Pattern.PILE_ON in offence.patterns or other.author.id == case.author.id)
    ]
