"""/tell: harassment that the bot cannot see, such as in private messages.

The member's description waits as a draft while they pick the group, and choose whether to be named.
"""

from dataclasses import replace
from typing import Literal

from bot import clock
from bot.casework.reporting import add_report, unsigned
from bot.commands.arguments import Word
from bot.commands.call import Answer, Call, ObjectionError
from bot.commands.care import groups_of_caller, is_distressed, with_kind_words
from bot.commands.reports import refuse_too_many
from bot.domain.cases import Case, Origin, Status
from bot.domain.reports import Report
from bot.domain.requests import Request
from bot.platforms.base import Right
from bot.text.posts import NO_GROUP, Button, Post, lines, rows_of, say
from bot.views.cards import heading
from bot.views.reports import LONGEST_DESCRIPTION
from policies.decision import Offence


async def tell(call: Call, description: str = "") -> Answer:
    if not description:
        await call.await_text("tell")
        return Answer(call.post("tell.describe"), private=True, quiet=True)
    if len(description) > LONGEST_DESCRIPTION:
        await call.await_text("tell")
        post = call.post("tell.too_long", number=LONGEST_DESCRIPTION)
    else:
        post = await _next_question(call, await _save_draft(call, description))
    if await is_distressed(call, description):
        post = await with_kind_words(call, post)
    return Answer(post, private=True, quiet=True)


async def offer_to_tell(call: Call, post: Post, text: str) -> Post:
    """Add a button that passes on what a member has just written to the bot."""
    if len(text) > LONGEST_DESCRIPTION:
        return post
    draft = await _save_draft(call, text)
    button = Button(call.catalogue("button.tell"), NO_GROUP, f"tell_draft {draft}")
    return Post(lines(post.text, (), say(call.catalogue, "tell.offer")), (*post.buttons, (button,)))


async def continue_draft(
    call: Call, draft: Word, naming: Literal["named", "unnamed"] | None = None
) -> Answer:
    request = await _own_draft(call, draft)
    # A button's group can be forged, so an outsider must not even be shown its title.
    if call.found and not await _is_member(call):
        raise ObjectionError("refuse.expired")
    if naming is None:
        return Answer(await _next_question(call, draft), private=True, replace=True)
    await _send(call, request, named=naming == "named")
    return Answer(call.post(f"tell.sent.{naming}"), private=True, replace=True)


async def offer_more_groups(call: Call, draft: Word, skip: int) -> Answer:
    await _own_draft(call, draft)
    return Answer(await _which_group(call, draft, skip), private=True, replace=True)


async def _own_draft(call: Call, draft: str) -> Request:
    request = await call.parked(draft)
    if request is None or request.user is None or request.user.id != call.user.id:
        raise ObjectionError("refuse.expired")
    return request


async def _save_draft(call: Call, description: str) -> str:
    draft = replace(call.request, line=f"tell {description}")
    async with call.effect() as store:
        return await store.requests.park(call.context.platform.name, draft)


async def _next_question(call: Call, draft: str) -> Post:
    """Ask which group it is for, or if that is known, whether to name the member."""
    catalogue = call.catalogue
    if call.found and await _is_member(call):
        choices = (
            (Button(catalogue(f"button.{naming}"), call.group.id, f"tell_draft {draft} {naming}"),)
            for naming in ("unnamed", "named")
        )
        return Post(lines(heading(call.group), say(catalogue, "tell.naming")), tuple(choices))
    return await _which_group(call, draft)


async def _which_group(call: Call, draft: str, skip: int = 0) -> Post:
    catalogue = call.catalogue
    groups, resume_at = await groups_of_caller(call, call.context.groups, skip)
    buttons = [Button(group.name, group.id, f"tell_draft {draft}") for group in groups]
    if resume_at:
        command = f"tell_groups {draft} {resume_at}"
        buttons.append(Button(catalogue("button.more_groups"), NO_GROUP, command))
    question = say(catalogue, "tell.which_group" if buttons else "tell.no_group")
    return Post(question, rows_of(buttons, 2))


async def _is_member(call: Call) -> bool:
    return Right.MEMBER in await call.context.platform.rights(call.group.chat, call.user.id)


async def _send(call: Call, draft: Request, *, named: bool) -> None:
    """Open a case that has no message and accuses nobody."""
    group, now = call.group, clock.now()
    await refuse_too_many(call, now)
    report = Report(draft.text, call.user) if named else unsigned(draft.text, call.user)
    urgent = await is_distressed(call, draft.text)
    offence = Offence(key=f"told:{draft.id}", author="", time=now, urgent=urgent)
    call.resumes = draft.id
    async with call.effect() as store:
        number = await store.cases.next_number(group.id)
        case = Case(group.id, number, offence, Origin.TOLD, Status.NOTED, now)
        await store.cases.add([case])
        await add_report(store, case, call.user.id, report, now)
