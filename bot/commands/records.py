"""/history, /cases, /check and /stats: commands that only look."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Literal

from bot import clock
from bot.casework.lookups import load_attacks_on, load_case_file, load_queue
from bot.commands.arguments import NOT_IN_MENU, Member, TextOrReply
from bot.commands.call import Answer, Call
from bot.commands.review import case_to_review
from bot.domain.cases import Case, Status
from bot.judging.verdict import Verdict
from bot.store.database import Transaction
from bot.store.tallies import Measure
from bot.text.posts import Post, Text, lines, quoted_name, say, spoiler
from bot.views import cards, care, labels, queues, verdicts
from policies.decision import Decision
from policies.durations import DAY

STATS_DAYS = 30
_TOP = 5


async def history(call: Call, member: Member) -> Answer:
    group = call.group
    record = await call.read(lambda store: store.cases.of_member(member.id, group.id))
    # An admin must not learn of a report against them from their own record.
    shown = [
        case
        for case in record
        if case.status is not Status.NOTED and (case.penalised or member.id != call.user.id)
    ]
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
    return Answer(replace(post, text=text), private=True)


async def reveal(call: Call, number: int) -> Answer:
    """Show the text that a card leaves out because it may hold someone's details."""
    case = await call.read(lambda store: case_to_review(call, store, number))
    if not case.evidence.words:
        return Answer(call.post("card.no_text"), private=True)
    text = spoiler(case.evidence.words, cards.QUOTED)
    return Answer(call.post("card.text", text=text), private=True)


async def cases(
    call: Call,
    case: int | None = None,
    listing: Annotated[Literal["queue", "latest"], NOT_IN_MENU] = "queue",
    page: Annotated[int, NOT_IN_MENU] | None = None,
) -> Answer:
    """Open a card, or list cases. A button that turns a page rewrites the list in place."""
    group, skip = call.group, ((page or 1) - 1) * queues.LISTED

    async def look(store: Transaction) -> Post:
        if case is not None:
            wanted = await case_to_review(call, store, case)
            file = await load_case_file(store, call.context.platform, group, wanted)
            return cards.card(group, file)
        queue = await load_queue(store, group, queues.LISTED, skip)
        if queue.worst and listing == "queue":
            return queues.digest(group, queue, page or 1)
        latest = await store.cases.latest(group.id, queues.LISTED + 1, skip)
        return queues.latest(group, queue, latest, page or 1)

    return Answer(await call.read(look), private=True, replace=page is not None)


async def check(call: Call, text: TextOrReply) -> Answer:
    """Say what a text would draw as a member's first message, or what a message drew, and why."""
    verdict = await call.verdict_on(replace(text, exempt=False))
    why = verdict.why(call.catalogue)
    stored = await call.read(lambda store: store.cases.by_key([text.key])) if text.id else {}
    case = stored.get((call.group.id, text.key))
    # An admin must not learn here that their own message was reported.
    if case and case.offence.circumstances and case.author.id != call.user.id:
        why = labels.why(call.catalogue, case)
        verdict = verdict._replace(decision=_as_decided(case, verdict))
    return Answer(verdicts.explanation(call.catalogue, verdict, why), private=True)


def _as_decided(case: Case, verdict: Verdict) -> Decision:
    """Show what a message really drew, where the conversation made that differ."""
    return replace(
        verdict.decision,
        actions=case.offence.actions,
        rule=case.rule or None,
        strike=case.offence.strike,
        mute_seconds=case.mute_seconds,
    )


async def stats(call: Call) -> Answer:
    group, catalogue = call.group, call.catalogue
    since = clock.now() - STATS_DAYS * DAY
    totals = await call.read(lambda store: store.tallies.since(group.id, since))
    fired = totals[Measure.RULE]

    def top(measure: Measure, name: Callable[[str], str]) -> str:
        entry = "stats.out_of" if measure is Measure.OVERTURNED_RULE else "stats.entry"
        return catalogue.listing(
            [
                catalogue(entry, name=name(key)[:40], number=number, total=max(number, fired[key]))
                for key, number in totals[measure].most_common(_TOP)
            ]
        )

    names: dict[Measure, Callable[[str], str]] = {
        Measure.ACTION: lambda action: catalogue(f"action.{action}"),
        Measure.WATCHED: lambda action: catalogue(f"action.{action}"),
        Measure.CATEGORY: lambda category: catalogue(f"category.{category}"),
        Measure.OVERTURNED_RULE: lambda rule: labels.rule_name(catalogue, rule),
    }
    rows: list[Text] = [
        say(catalogue, f"stats.{measure}", counts=top(measure, name))
        for measure, name in names.items()
        if totals[measure]
    ]
    if terms := top(Measure.OVERTURNED_TERM, str):
        rows.append(say(catalogue, "stats.overturned_term", counts=spoiler(terms, 300)))
    title = say(
        catalogue,
        "stats.title" if rows else "stats.none",
        length=catalogue.duration(STATS_DAYS * DAY),
    )
    return Answer(Post(lines(cards.heading(group), title, *rows)), private=bool(terms))
