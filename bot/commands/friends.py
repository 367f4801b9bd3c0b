"""Marking two members as friends, from a card, and /unfriend, with which either ends that."""

from dataclasses import replace

from bot.casework.friendships import end_friendships
from bot.commands.arguments import Member
from bot.commands.call import Answer, Call, ObjectionError
from bot.commands.review import case_to_review, dismiss_case, updated_card
from bot.domain.cases import Case
from bot.domain.tasks import Kind, Task
from bot.store.database import Transaction

MOST_PAIRS = 500


async def mark(call: Call, number: int) -> Answer:
    """Dismiss a case as teasing, and let the two go on with it."""
    async with call.effect() as store:
        case, pair = await _case_and_pair(call, store, number)
        group = await store.groups.get(call.group.id)
        if len(group.friends) >= MOST_PAIRS:
            raise ObjectionError("friends.too_many", number=MOST_PAIRS)
        if case.reviewable:
            case = await dismiss_case(call, store, case)
        if pair not in group.friends:
            call.found = await store.groups.save(replace(group, friends=group.friends | {pair}))
            await store.tasks.add(
                *(Task(group.id, Kind.TELL_FRIEND, case.number, member=each) for each in pair)
            )
        return await updated_card(call, store, case, note="friends.marked")


async def unmark(call: Call, number: int) -> Answer:
    async with call.effect() as store:
        case, pair = await _case_and_pair(call, store, number)
        group = await store.groups.get(call.group.id)
        call.found = await store.groups.save(replace(group, friends=group.friends - {pair}))
        return await updated_card(call, store, case, note="friends.unmarked")


async def unfriend(call: Call, member: Member | None = None) -> Answer:
    """End the caller's marks: in this group, or in all of them if sent in private."""
    between = {call.user.id, member.id} if member else {call.user.id}
    ended = False
    async with call.effect() as store:
        for group in [call.found] if call.found else call.context.stored_groups():
            ended |= await end_friendships(store, group, between)
    return Answer(call.post("friends.ended" if ended else "friends.none"), private=True, quiet=True)


async def _case_and_pair(
    call: Call, store: Transaction, number: int
) -> tuple[Case, tuple[str, str]]:
    case = await case_to_review(call, store, number)
    if case.pair is None:
        raise ObjectionError("friends.not_offered")
    return case, case.pair
