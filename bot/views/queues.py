"""Lists of cases, for moderators."""

from collections.abc import Sequence

from bot.domain.cases import Case, Origin, ReviewQueue
from bot.domain.groups import Group
from bot.text.posts import Button, Post, Span, Text, lines, name_of, rows_of, say, spoiler
from bot.views import labels
from bot.views.cards import heading
from policies.decision import Action

LISTED = 10
_LOGGED = 20
_QUOTED = 60

ButtonRows = tuple[tuple[Button, ...], ...]


def digest(group: Group, queue: ReviewQueue, page: int = 1) -> Post:
    title = say(group.catalogue, "queue.waiting", number=queue.count)
    rest = Button(group.catalogue("button.dismiss_rest"), group.id, f"dismiss_rest {queue.newest}")
    post = listing(group, title, queue.worst)
    listed_so_far = (page - 1) * LISTED + len(queue.worst)
    pages = _page_buttons(group, "queue", page, more=queue.longer or queue.length > listed_so_far)
    return Post(post.text, (*post.buttons, *pages, (rest, _latest_button(group))))


def latest(
    group: Group, queue: ReviewQueue, cases: Sequence[Case], page: int, *, more: bool
) -> Post:
    catalogue = group.catalogue
    title = lines(say(catalogue, "queue.count", number=queue.count), say(catalogue, "queue.latest"))
    post = listing(group, title if cases else say(catalogue, "queue.none"), cases)
    pages = _page_buttons(group, "latest", page, more=more)
    return Post(post.text, (*post.buttons, *pages))


def dismissal_question(group: Group, newest: int, count: int, unseen: int) -> Post:
    catalogue = group.catalogue
    text = lines(
        heading(group),
        say(catalogue, "queue.ask_dismiss", number=count),
        say(catalogue, "queue.unseen", number=unseen) if unseen else None,
    )
    yes = Button(catalogue("button.dismiss_all"), group.id, f"dismiss_rest {newest} yes")
    return Post(text, ((yes, Button(catalogue("button.back"), group.id, "cases queue 1")),))


def log(group: Group, cases: Sequence[Case]) -> Post:
    """Say what was done lately. Of a raid, the worst are listed and the rest counted."""
    catalogue = group.catalogue
    worst = sorted(cases, key=_gravity, reverse=True)[:_LOGGED]
    listed = sorted(worst, key=lambda case: case.number)
    rows = (
        say(
            catalogue,
            "queue.log_row",
            number=case.number,
            name=name_of(case.author),
            response=labels.penalty(catalogue, case),
            grounds=labels.grounds(catalogue, case),
        )
        for case in listed
    )
    unlisted = len(cases) - len(listed)
    more = say(catalogue, "notice.many.more", number=unlisted) if unlisted else None
    buttons = _card_buttons(group, listed) + (((_latest_button(group),),) if unlisted else ())
    text = lines(heading(group), say(catalogue, "queue.log"), *rows, more)
    return Post(text, buttons, silent=True)


def rush(group: Group, cases: Sequence[Case]) -> Post:
    worst = sorted(cases, key=lambda case: -case.priority)[:LISTED]
    return listing(group, say(group.catalogue, "queue.rush", number=len(cases)), worst)


def listing(group: Group, title: Text, cases: Sequence[Case]) -> Post:
    """List cases, each with a button that opens its card."""
    catalogue = group.catalogue
    rows = (
        say(
            catalogue,
            "tell.row" if case.origin is Origin.TOLD else "queue.row",
            number=case.number,
            name=name_of(case.author),
            grounds=labels.grounds(catalogue, case),
            status=catalogue(f"status.{case.status}" if case.live else "mark.watched"),
            text=_content(group, case),
        )
        for case in cases
    )
    return Post(lines(heading(group), title, *rows), _card_buttons(group, cases))


def _content(group: Group, case: Case) -> Span:
    """Quote a case's text. Without one, say what the message held, or else what was done."""
    evidence = case.evidence
    if evidence.text:
        return spoiler(evidence.text, _QUOTED)
    if evidence.exposed:
        return group.catalogue("queue.hidden")
    if case.penalised and not evidence.medium:
        return labels.penalty(group.catalogue, case)
    return group.catalogue(f"medium.{evidence.medium or 'unknown'}")


def _gravity(case: Case) -> tuple[bool, bool, float]:
    return Action.BAN in case.imposed, Action.MUTE in case.imposed, case.priority


def _card_buttons(group: Group, cases: Sequence[Case]) -> ButtonRows:
    return rows_of(
        (Button(str(case.number), group.id, f"cases {case.number}") for case in cases), 5
    )


def _latest_button(group: Group) -> Button:
    return Button(group.catalogue("button.latest"), group.id, "cases latest")


def _page_buttons(group: Group, listed: str, page: int, *, more: bool) -> ButtonRows:
    turns = {"previous": page - 1, "next": page + 1 if more else 0}
    buttons = (
        Button(group.catalogue(f"button.{turn}"), group.id, f"cases {listed} {to}")
        for turn, to in turns.items()
        if to
    )
    return rows_of(buttons, 2)
