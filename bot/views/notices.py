"""Posts that the whole group sees. None quotes a member, or names a target or a reporter."""

from collections.abc import Collection, Mapping, Sequence

from bot.cases import Case
from bot.groups import Group
from bot.platforms.base import Right
from bot.posts import Button, Post, Text, joined, lines, mention, say
from policies.decision import Action, Pattern, severest_sanction
from policies.message import Person

MOST_NAMED = 40
MOST_ADMINS_CALLED = 10


def introduction(group: Group, missing: Collection[Right]) -> Post:
    words = group.words
    choices = tuple(
        (Button(words(f"button.setup_{choice}"), group.id, f"setup {choice}"),)
        for choice in ("balanced", "friends", "watch")
    )
    lacking = say(words, "intro.missing", rights=rights(group, missing)) if missing else None
    return Post(lines(say(words, "intro.hello"), lacking), (*choices, (alerts_button(group),)))


def alerts_button(group: Group) -> Button:
    return Button(group.words("button.alerts"), group.id, "alerts", in_private=True)


def rights(group: Group, wanted: Collection[Right]) -> str:
    """Name rights as the platform's own settings do."""
    names = (group.words(f"right.{group.platform}.{right}") for right in Right if right in wanted)
    return group.words.listing(list(dict.fromkeys(names)))


def notice(group: Group, cases: Sequence[Case]) -> Post:
    words = group.words
    if len(cases) == 1:
        text, command = _one(group, cases[0]), f"appeal {cases[0].number}"
    else:
        text, command = _many(group, cases), "appeal"
    return Post(text, ((Button(words("button.why"), group.id, command, in_private=True),),))


def pointer(group: Group, key: str, cases: Sequence[Case], admins: Mapping[str, Person]) -> Post:
    """Call the admins to a case that they can open only in private."""
    command = f"cases {cases[0].number}" if len(cases) == 1 else "cases"
    opening = Button(group.words("button.open"), group.id, command, in_private=True)
    return Post(lines(roll_call(admins), say(group.words, key)), ((opening, alerts_button(group)),))


def roll_call(admins: Mapping[str, Person]) -> Text | None:
    return joined(" ", map(mention, list(admins.values())[:MOST_ADMINS_CALLED])) or None


def advice(group: Group, problem: str) -> Text:
    words = group.words
    kind, refusal = problem.split(":")
    right = {"delete": Right.DELETE, "ban": Right.BAN, "unban": Right.BAN}.get(kind, Right.RESTRICT)
    if kind == "notice":
        return say(words, "advice.cannot_post")
    fix = say(words, f"advice.{refusal}", right=rights(group, {right}))
    return say(words, "advice.failed", attempt=words(f"attempt.{kind}"), fix=fix)


def _sanction(case: Case) -> Action:
    return severest_sanction(case.imposed) or Action.WARN


def _one(group: Group, case: Case) -> Text:
    words, offence = group.words, case.offence
    key = f"notice.{_sanction(case)}"
    if _sanction(case) is Action.WARN:
        flood = Pattern.FLOOD in offence.patterns
        cause = "abuse" if offence.categories else "flood" if flood else "rules"
        key = f"notice.{'deleted' if Action.DELETE in case.imposed else 'warned'}.{cause}"
    said = say(words, key, member=mention(case.author), length=words.duration(case.mute_seconds))
    footer = "notice.case_and_strike" if offence.strike else "notice.case"
    return lines(said, say(words, footer, number=case.number, strikes=case.strikes))


def _many(group: Group, cases: Sequence[Case]) -> Text:
    words = group.words
    rows = []
    for sanction in (Action.BAN, Action.MUTE, Action.WARN):
        members = {c.author.id: c.author for c in cases[:MOST_NAMED] if _sanction(c) is sanction}
        if members:
            names = joined(words("units.comma"), map(mention, members.values()))
            rows.append(say(words, f"notice.many.{sanction}", members=names))
    if len(cases) > MOST_NAMED:
        rows.append(say(words, "notice.many.more", number=len(cases) - MOST_NAMED))
    return lines(say(words, "notice.many.heading"), *rows)
