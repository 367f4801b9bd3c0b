"""The button that clears what is left of the queue."""

from dataclasses import replace
from typing import Literal

from bot.commands.call import Answer, Call, ObjectionError
from bot.domain.cases import Case, Status
from bot.views import queues


async def dismiss_rest(call: Call, newest: int, confirmed: Literal["yes"] | None = None) -> Answer:
    """Ask, and then close the cases up to `newest`. Penalties that were given stand."""
    group = call.group
    if not confirmed:
        waiting = await call.read(lambda store: store.cases.queue(group.id, None))
        rest = _dismissible(call, waiting, newest)
        if not rest:
            raise ObjectionError("refuse.nothing_to_dismiss")
        unseen = _dismissible(call, waiting[queues.LISTED :], newest)
        question = queues.dismissal_question(group, newest, len(rest), len(unseen))
        return Answer(question, private=True, replace=True)
    async with call.effect() as store:
        rest = _dismissible(call, await store.cases.queue(group.id, None), newest)
        await store.cases.revise([_closed(case).ruled_by(call.user) for case in rest])
    return Answer(call.post("done.dismissed_rest", number=len(rest)), private=True, replace=True)


def _dismissible(call: Call, waiting: list[Case], newest: int) -> list[Case]:
    """Leave out cases that are urgent, that a member waits on, or that are the presser's own."""
    return [
        case
        for case in waiting
        if case.number <= newest and case.author.id != call.user.id
        if not (case.offence.urgent or case.awaited)
    ]


def _closed(case: Case) -> Case:
    if case.penalised:
        return replace(case, status=Status.CLOSED)
    return replace(case, status=Status.DISMISSED, offence=replace(case.offence, void=True))
