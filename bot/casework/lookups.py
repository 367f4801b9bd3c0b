"""Reading from the store what a card or a list of cases shows."""

from bot import clock
from bot.domain.cases import ATTACKS_SHOWN_FOR, INCIDENTS, Case, CaseFile, ReviewQueue
from bot.domain.groups import Group
from bot.platforms.base import Platform
from bot.store.cases import MOST_COUNTED
from bot.store.database import Transaction
from policies.allowed_texts import hash_entry
from policies.care import RAPID_ABUSE, is_attack, spree_before
from policies.decision import Pattern
from policies.durations import HOUR


async def load_case_file(
    store: Transaction, platform: Platform, group: Group, case: Case
) -> CaseFile:
    record = await store.cases.of_member(case.author.id, group.id)
    message_id = case.message_id or case.reacted_to
    return CaseFile(
        case,
        record=record,
        incident=await incident_cases(store, group, case) or _spree_cases(group, case, record),
        link=platform.link(group.chat, case.channel, message_id) if message_id else None,
        text_allowed=group.policy.allows_text(case.evidence.text, store.cipher.digest),
        reports=await store.reports.on_case(group.id, case.number) if case.reported else (),
    )


async def load_queue(store: Transaction, group: Group, listed: int, skip: int = 0) -> ReviewQueue:
    length = await store.cases.queue_length(group.id)
    return ReviewQueue(
        worst=await store.cases.queue(group.id, listed, skip),
        length=length,
        longer=length >= MOST_COUNTED,
        newest=(await store.cases.counters([group.id]))[group.id].last_case,
    )


async def load_allowed_texts(store: Transaction, group: Group) -> dict[str, str]:
    """Return the texts behind a group's hashes, for as long as their cases hold them."""
    dismissed = await store.cases.dismissed_with_evidence(group.id, MOST_COUNTED)
    texts = (case.evidence.text for case in dismissed if case.evidence.text)
    return {hash_entry(text, store.cipher.digest): text for text in texts}


async def load_attacks_on(store: Transaction, group: Group, member: str) -> list[Case]:
    """Return the recent abuse of a member, the latest first. A victim's retort is not abuse."""
    now = clock.now()
    aimed = await store.cases.aimed_at(group.id, member, now - ATTACKS_SHOWN_FOR, now + HOUR)
    return [case for case in aimed if is_attack(case.offence)]


def _spree_cases(group: Group, case: Case, record: list[Case]) -> list[Case]:
    """Return the deletions that led up to a mute for rapid abuse."""
    if case.rule != RAPID_ABUSE:
        return []
    earlier = [other for other in reversed(record) if other.number < case.number]
    spree = spree_before(case.offence, [each.offence for each in earlier], group.policy.rapid_abuse)
    return [other for other in earlier if other.offence in spree]


async def incident_cases(store: Transaction, group: Group, case: Case) -> list[Case]:
    """Return the other cases in the same attack on a member, the oldest first."""
    offence, windows = case.offence, dict(group.policy.patterns)
    incidents = INCIDENTS.intersection(offence.patterns)
    within = max((windows[pattern].within for pattern in incidents), default=0)
    if not within or offence.target is None:
        return []
    aimed = await store.cases.aimed_at(
        group.id, offence.target, offence.time - within, offence.time + within
    )
    return [
        other
        for other in reversed(aimed)
        if other.number != case.number
        and other.offence.counts
        and (Pattern.PILE_ON in offence.patterns or other.author.id == case.author.id)
    ]
