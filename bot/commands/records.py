"""/history and /cases: looking at stored cases."""

from dataclasses import replace
from typing import Annotated, Literal

from bot import clock
from bot.casework.lookups import load_attacks_on, load_case_file, load_queue
from bot.commands.arguments import NOT_IN_MENU, Member
from bot.commands.call import Answer, Call
from bot.commands.review import case_to_review, read_case
from bot.domain.cases import Case, Status, shown_to
from bot.store.database import Transaction
from bot.text.posts import Post, lines, quoted_name, say, spoiler
from bot.views import cards, care, queues


async def history(call: Call, member: Member) -> Answer:
    group = call.group
    record = await call.read(lambda store: store.cases.of_member(member.id, group.id))
    shown = [case for case in shown_to(call.user.id, record) if case.status is not Status.NOTED]
    title = say(
        call.catalogue,
        "history.title" if shown else "history.clean",
        name=quoted_name(member),
        strikes=cards.live_strikes(group, record),
    )
    post = queues.listing(group, title, shown[: queues.LISTED])
    attacks = await call.read(lambda store: load_attacks_on(store, group, member.id))
    targeting = care.targeting(call.catalogue, attacks) if attacks else None
    text = lines(post.text, targeting, care.protection(group, member, clock.now()))
    return Answer(replace(post, text=text), private=True, cases=shown)


async def reveal(call: Call, number: int) -> Answer:
    """Show the text that a card leaves out because it may hold someone's details."""
    case = await read_case(call, number)
    if not case.evidence.words:
        return Answer(call.post("card.no_text"), private=True)
    text = spoiler(case.evidence.words, cards.QUOTED)
    return Answer(call.post("card.text", text=text), private=True, cases=[case])


async def cases(
    call: Call,
    case: int | None = None,
    listing: Annotated[Literal["queue", "latest"], NOT_IN_MENU] = "queue",
    page: Annotated[int, NOT_IN_MENU] | None = None,
) -> Answer:
    """Open a card, or list cases. A button that turns a page rewrites the list in place."""
    group, skip = call.group, ((page or 1) - 1) * queues.LISTED

    async def look(store: Transaction) -> tuple[Post, list[Case]]:
        if case is not None:
            wanted = await case_to_review(call, store, case)
            file = await load_case_file(store, call.context.platform, group, wanted)
            return cards.card(group, file), [wanted]
        queue = (await load_queue(store, group, queues.LISTED, skip)).shown_to(call.user.id)
        if queue.worst and listing == "queue":
            return queues.digest(group, queue, page or 1), queue.worst
        latest = await store.cases.latest(group.id, queues.LISTED + 1, skip)
        shown = shown_to(call.user.id, latest[: queues.LISTED])
        more = len(latest) > queues.LISTED
        return queues.latest(group, queue, shown, page or 1, more=more), shown

    post, listed = await call.read(look)
    return Answer(post, private=True, replace=page is not None, cases=listed)
