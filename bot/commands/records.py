"""/history, /cases, /check and /stats: commands that only look."""

import time
from collections.abc import Callable

from bot.cases import Status
from bot.commands.arguments import member_in, numbered_case, subject_of
from bot.commands.call import Answer, Call, ObjectionError
from bot.posts import Post, Text, lines, name_of, say, spoiler
from bot.store.database import Transaction
from bot.store.tallies import Measure
from bot.views import cards, labels, queues
from policies.durations import DAY
from policies.engine import decide
from policies.history import History
from policies.message import Message, Person

STATS_DAYS = 30
_TOP = 5


async def history(call: Call) -> Answer:
    group = call.group
    member, _ = await member_in(call, call.argument)
    record = await call.read(lambda store: store.cases.of_member(member.id, group.id))
    # An admin must not learn of a report against them from their own record.
    shown = [
        case
        for case in record
        if case.status is not Status.NOTED and (case.penalised or member.id != call.user.id)
    ]
    title = say(
        call.words,
        "history.title" if shown else "history.clean",
        name=name_of(member),
        strikes=cards.live_strikes(group, record),
    )
    return Answer(queues.listing(group, title, shown[: queues.LISTED]), private=True)


async def cases(call: Call) -> Answer:
    group, words = call.group, call.words

    async def look(store: Transaction) -> Post:
        if call.argument not in ("", "latest"):
            case = await numbered_case(call, store, call.argument)
            if case.author.id == call.user.id:
                raise ObjectionError("refuse.own_case")
            return await cards.card(store, call.core.platform, group, case)
        queue = await queues.load_queue(store, group)
        if queue.worst and not call.argument:
            return queues.digest(group, queue)
        latest = await store.cases.latest(group.id, queues.LISTED)
        title = lines(say(words, "queue.count", number=queue.count), say(words, "queue.latest"))
        return queues.listing(group, title if latest else say(words, "queue.none"), latest)

    return Answer(await call.read(look), private=True)


async def check(call: Call) -> Answer:
    """Say what a text would draw as a member's first message, and why."""
    words, policy, subject = call.words, call.group.policy, subject_of(call)
    text = call.argument or (subject.text if subject else "")
    if not text:
        raise ObjectionError("check.usage")
    assessment = await call.assess(text)
    message = Message(call.group.chat, "", "", Person(""), call.request.time, text)
    decision = decide(message, assessment, policy, History())
    verdict = "sure" if assessment.sure else "unsure" if assessment.abusive else "harmless"
    rows = [say(words, f"check.{verdict}", probability=f"{assessment.probability:.0%}")]
    if assessment.abusive:
        severity = labels.severity(words, decision.severity.score)
        categories = labels.named(words, "category", assessment.categories)
        rows.append(say(words, "card.category", category=categories))
        rows.append(say(words, "check.severity", severity=severity))
    if terms := [*(term.text for term in assessment.terms), *decision.blocked]:
        rows.append(say(words, "check.terms", terms=spoiler(words.listing(terms), 200)))
    if decision.rule:
        rows.append(say(words, "card.reason", reason=labels.rule_name(words, decision.rule)))
    response = labels.response(
        words, decision.actions, decision.mute_seconds, strike=decision.strike
    )
    return Answer(Post(lines(*rows, say(words, "card.response", response=response))), private=True)


async def stats(call: Call) -> Answer:
    group, words = call.group, call.words
    since = time.time() - STATS_DAYS * DAY
    totals = await call.read(lambda store: store.tallies.since(group.id, since))
    fired = totals[Measure.RULE]

    def top(measure: Measure, name: Callable[[str], str]) -> str:
        entry = "stats.out_of" if measure is Measure.OVERTURNED_RULE else "stats.entry"
        return words.listing(
            [
                words(entry, name=name(key)[:40], number=number, total=max(number, fired[key]))
                for key, number in totals[measure].most_common(_TOP)
            ]
        )

    names: dict[Measure, Callable[[str], str]] = {
        Measure.ACTION: lambda action: words(f"action.{action}"),
        Measure.WATCHED: lambda action: words(f"action.{action}"),
        Measure.CATEGORY: lambda category: words(f"category.{category}"),
        Measure.OVERTURNED_RULE: lambda rule: labels.rule_name(words, rule),
    }
    rows: list[Text] = [
        say(words, f"stats.{measure}", counts=top(measure, name))
        for measure, name in names.items()
        if totals[measure]
    ]
    if terms := top(Measure.OVERTURNED_TERM, str):
        rows.append(say(words, "stats.overturned_term", counts=spoiler(terms, 300)))
    title = say(
        words, "stats.title" if rows else "stats.none", length=words.duration(STATS_DAYS * DAY)
    )
    return Answer(Post(lines(cards.heading(group), title, *rows)), private=bool(terms))
