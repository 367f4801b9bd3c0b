"""/appeal: a member's own cases, why each was opened, and one appeal of each."""

from dataclasses import replace

from bot import clock
from bot.casework.consequences import towards_moderators
from bot.commands.call import Answer, Call, ObjectionError
from bot.domain.cases import Appeal, Case, Status
from bot.domain.groups import Group
from bot.views import appeals

_LONGEST_PLEA = 500


async def appeal(call: Call, case: int | None = None, reason: str = "") -> Answer:
    """List the member's cases, explain a numbered one, or appeal it with the reason given."""
    if case is not None and reason:
        return await plead(call, case, reason)
    if case is not None:
        return Answer(appeals.explanation(*await _numbered(call, case)), private=True)
    if cases := await own_cases(call):
        return Answer(appeals.own_cases(call.catalogue, cases), private=True)
    return Answer(call.post("appeal.none"), private=True)


async def plead(call: Call, number: int, plea: str = "") -> Answer:
    group, seen = await _numbered(call, number)
    now = clock.now()
    async with call.effect() as store:
        case = await store.cases.get(group.id, seen.number)
        if case is None or not appeals.may_appeal(case):
            raise ObjectionError("appeal.spent")
        evidence = replace(case.evidence, plea=plea[:_LONGEST_PLEA])
        case = replace(
            case, appeal=Appeal.WAITING, status=Status.OPEN, opened_at=now, evidence=evidence
        )
        await store.cases.save([case])
        await store.tasks.add(*towards_moderators(case, now, at_once=True))
    return Answer(appeals.explanation(group, case), private=True, replace=True)


async def own_cases(call: Call) -> list[tuple[Group, Case]]:
    """Return the cases in which something was done to the caller. Others are not theirs to see."""
    context, within = call.context, call.found.id if call.found else None
    found = await call.read(lambda store: store.cases.of_member(call.user.id, within))
    return [
        (group, case)
        for case in found
        if case.penalised and (group := context.groups.get(case.group)) and context.serves(group)
    ]


async def _numbered(call: Call, number: int) -> tuple[Group, Case]:
    matches = [each for each in await own_cases(call) if each[1].number == number]
    if len(matches) != 1:
        raise ObjectionError("appeal.which" if matches else "appeal.not_yours")
    call.found = matches[0][0]
    return matches[0]
