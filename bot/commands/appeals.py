"""/appeal: a member's own cases, why each was opened, and one appeal of each."""

from dataclasses import replace

from bot import clock
from bot.casework.consequences import alert_again
from bot.commands import records
from bot.commands.call import Answer, Call, ObjectionError
from bot.domain.cases import Appeal, Case, Status
from bot.domain.groups import Group
from bot.platforms.base import STAFF
from bot.views import appeals

_LONGEST_PLEA = 500


async def appeal(call: Call, case: int | None = None, reason: str = "") -> Answer:
    """List the member's cases, explain a numbered one, or appeal it with the reason given."""
    own = await own_cases(call)
    meant = [each for each in own if case in (None, each[1].number)]
    if not meant and not reason and await _moderates(call):  # they pressed a notice's button
        return await records.cases(call, case, "latest")
    if case is not None and not reason:
        return Answer(appeals.explanation(*_only(call, meant)), private=True)
    if case is None:
        meant = [each for each in own if appeals.may_give_reason(each[1])]
    if reason and (case is not None or len(meant) == 1):
        return await _plead(call, *_only(call, meant), reason)
    if own:
        return Answer(appeals.own_cases(call.catalogue, own), private=True)
    return Answer(call.post("appeal.none"), private=True)


async def plead(call: Call, case: int, reason: str = "") -> Answer:
    """Appeal from the button. With no reason, the answer asks for one."""
    meant = [each for each in await own_cases(call) if each[1].number == case]
    return await _plead(call, *_only(call, meant), reason)


async def add_reason(call: Call, number: int, reason: str) -> Answer | None:
    """Add the reason that was asked for. Return None if the appeal no longer waits for one."""
    for group, case in await own_cases(call):
        if case.number == number and case.appeal is Appeal.WAITING and not case.evidence.plea:
            return await _plead(call, group, case, reason)
    return None


async def _plead(call: Call, group: Group, seen: Case, reason: str) -> Answer:
    now, allowed = clock.now(), appeals.may_give_reason if reason else appeals.may_appeal
    async with call.effect() as store:
        case = await store.cases.get(group.id, seen.number)
        if case is None or not allowed(case):
            raise ObjectionError("appeal.spent")
        evidence = replace(case.evidence, plea=reason[:_LONGEST_PLEA])
        case = replace(
            case, appeal=Appeal.WAITING, status=Status.OPEN, opened_at=now, evidence=evidence
        )
        await store.cases.save([case])
        await alert_again(store, case, now)
    if not reason:
        await call.await_text(f"appeal_reason {case.number}")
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


def _only(call: Call, matches: list[tuple[Group, Case]]) -> tuple[Group, Case]:
    if len(matches) != 1:
        raise ObjectionError("appeal.which" if matches else "appeal.not_yours")
    call.found = matches[0][0]
    return matches[0]


async def _moderates(call: Call) -> bool:
    rights = await call.rights_here()
    if rights & STAFF:
        call.rights = rights
    return bool(call.rights)
