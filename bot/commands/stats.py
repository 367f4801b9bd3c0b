"""/stats: what the bot has done lately, and what moderators overturned."""

from collections.abc import Callable

from bot import clock
from bot.commands.call import Answer, Call
from bot.store.tallies import Measure
from bot.text.posts import Post, Text, lines, say, spoiler
from bot.views import cards, labels
from policies.durations import DAY

STATS_DAYS = 30
_TOP = 5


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
