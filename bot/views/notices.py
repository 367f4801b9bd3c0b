"""Posts that the whole group sees. None quotes a member, or names a target or a reporter."""

from collections.abc import Collection, Mapping, Sequence

from bot.domain.cases import Case, Origin
from bot.domain.groups import Group
from bot.domain.refusals import Refusal
from bot.domain.tasks import Kind
from bot.platforms.base import Right
from bot.text.catalogues import Catalogue
from bot.text.posts import Button, Mention, Post, Text, joined, lines, mention, say, shorten
from policies.decision import Action, Pattern, severest_sanction
from policies.message import Person

MOST_NAMED = 40
MOST_ADMINS_CALLED = 10
_LONGEST_REASON = 200
# Any other sanction is about a mute.
_RIGHT_NEEDED = {
    Kind.DELETE: Right.DELETE,
    Kind.BAN: Right.BAN,
    Kind.UNBAN: Right.BAN,
    Kind.END_BAN: Right.BAN,
}


def introduction(group: Group, missing: Collection[Right], obstacles: Sequence[Refusal]) -> Post:
    catalogue = group.catalogue
    choices = tuple(
        (Button(catalogue(f"button.setup_{choice}"), group.id, f"setup {choice}"),)
        for choice in ("balanced", "friends", "watch")
    )
    lacking = shortcomings(group, missing, obstacles) or None
    return Post(lines(say(catalogue, "intro.hello"), lacking), (*choices, (alerts_button(group),)))


def shortcomings(group: Group, missing: Collection[Right], obstacles: Sequence[Refusal]) -> Text:
    """Say what keeps the bot from doing its whole job. It is empty if nothing does."""
    catalogue = group.catalogue
    return lines(
        say(catalogue, "intro.missing", rights=rights(group, missing)) if missing else None,
        *(say(catalogue, f"obstacle.{obstacle}") for obstacle in obstacles),
    )


def alerts_button(group: Group) -> Button:
    return Button(group.catalogue("button.alerts"), group.id, "alerts", in_private=True)


def rights(group: Group, wanted: Collection[Right]) -> str:
    """Name rights as the platform's own settings do."""
    names = (
        group.catalogue(f"right.{group.platform}.{right}") for right in Right if right in wanted
    )
    return group.catalogue.listing(list(dict.fromkeys(names)))


def neutral_mention(catalogue: Catalogue, member: Person) -> Mention:
    """Mention a member by the end of their id. A name can be abuse, or someone's phone number."""
    return Mention(catalogue("notice.member", number=member.id[-4:]), member.id, neutral=True)


def notice(group: Group, cases: Sequence[Case]) -> Post:
    """Tell of cases that have the same public reason, or none."""
    if len(cases) == 1:
        return Post(_one(group, cases[0]), ((_why(group, f"appeal {cases[0].number}"),),))
    return Post(_many(group, cases), ((_why(group, "appeal"),),))


def announcement(group: Group, event: str, member: str, case: int | None) -> Post:
    """Say that a mute, a ban or a case's penalty has been taken back."""
    named = neutral_mention(group.catalogue, Person(member))
    text = say(group.catalogue, f"notice.{event}", member=named, number=case or 0)
    return Post(text, ((_why(group, f"appeal {case}"),),) if case else ())


def _why(group: Group, command: str) -> Button:
    return Button(group.catalogue("button.why"), group.id, command, in_private=True)


def pointer(group: Group, key: str, cases: Sequence[Case], admins: Mapping[str, Person]) -> Post:
    """Call the admins to a case that they can open only in private."""
    command = f"cases {cases[0].number}" if len(cases) == 1 else "cases"
    opening = Button(group.catalogue("button.open"), group.id, command, in_private=True)
    return Post(
        lines(roll_call(admins), say(group.catalogue, key)), ((opening, alerts_button(group)),)
    )


def roll_call(admins: Mapping[str, Person]) -> Text | None:
    return joined(" ", map(mention, list(admins.values())[:MOST_ADMINS_CALLED])) or None


def advice(group: Group, problem: str) -> Text:
    catalogue = group.catalogue
    kind, refusal = problem.split(":")
    if kind == Kind.NOTICE:
        is_closed = refusal == Refusal.CLOSED_TOPIC
        return say(catalogue, "advice.closed_topic" if is_closed else "advice.cannot_post")
    if kind == Kind.UNBAN and refusal == Refusal.BASIC_GROUP:
        return say(catalogue, "advice.no_bans_in_basic_group")
    if kind == Kind.WORD_FILTER:
        return say(catalogue, "automod.failed", right=rights(group, {Right.MANAGE}))
    right = _RIGHT_NEEDED.get(Kind(kind), Right.RESTRICT)
    fix = say(catalogue, f"advice.{refusal}", right=rights(group, {right}))
    return say(catalogue, "advice.failed", attempt=catalogue(f"attempt.{kind}"), fix=fix)


def _sanction(case: Case) -> str:
    sanction = severest_sanction(case.imposed) or Action.WARN
    return "kick" if sanction is Action.BAN and case.kicks else sanction


def _one(group: Group, case: Case) -> Text:
    catalogue, offence, sanction = group.catalogue, case.offence, _sanction(case)
    flood = Pattern.FLOOD in offence.patterns
    cause = "abuse" if offence.categories else "flood" if flood else "rules"
    reason, seconds = case.public_note, case.mute_seconds
    if sanction == Action.WARN:
        deleted = Action.DELETE in case.imposed and case.origin is not Origin.MODERATOR
        key = f"notice.{'deleted' if deleted else 'warned'}.{cause}"
    else:
        key, reason = f"notice.{sanction}", reason or catalogue(f"notice.cause.{cause}")
    if sanction == Action.BAN and case.ban_seconds:
        key, seconds = "notice.timed_ban", case.ban_seconds
    member = neutral_mention(catalogue, case.author)
    footer = "notice.case_and_strike" if offence.strike else "notice.case"
    return lines(
        say(catalogue, key, member=member, length=catalogue.duration(seconds)),
        _reason(catalogue, reason),
        say(catalogue, footer, number=case.number, strikes=case.strikes),
    )


def _many(group: Group, cases: Sequence[Case]) -> Text:
    catalogue = group.catalogue
    rows = []
    for sanction in ("ban", "kick", "mute", "warn"):
        members = {c.author.id: c.author for c in cases[:MOST_NAMED] if _sanction(c) == sanction}
        if members:
            mentions = (neutral_mention(catalogue, member) for member in members.values())
            names = joined(catalogue("units.comma"), mentions)
            rows.append(say(catalogue, f"notice.many.{sanction}", members=names))
    if len(cases) > MOST_NAMED:
        rows.append(say(catalogue, "notice.many.more", number=len(cases) - MOST_NAMED))
    reason = _reason(catalogue, cases[0].public_note)
    return lines(say(catalogue, "notice.many.heading"), *rows, reason)


def _reason(catalogue: Catalogue, reason: str) -> Text | None:
    shown = shorten(reason, _LONGEST_REASON)
    return say(catalogue, "notice.reason", reason=shown) if shown else None
