"""What is said to and about a member who is in distress, or under attack."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from bot.domain.cases import ATTACKS_SHOWN_FOR, Case
from bot.domain.concerns import Concern
from bot.domain.groups import Group
from bot.platforms.base import Platform
from bot.text.catalogues import Catalogue
from bot.text.posts import Bold, Button, Link, Post, Text, lines, name_of, say, spoiler
from bot.views import notices
from bot.views.cards import heading
from policies.message import Person

DIRECTORY = Link("findahelpline.com", "https://findahelpline.com")
_MESSAGES_SHOWN = 3
_QUOTED = 500
_ATTACKERS_NAMED = 5
_ADDRESS = re.compile(r"(https://[\w./%?=&#-]+)", re.ASCII)


def concern_card(
    group: Group, concern: Concern, attacks: Sequence[Case], platform: Platform
) -> Post:
    catalogue, member, helper = group.catalogue, concern.member, concern.helper
    latest = concern.messages[-1]
    link = platform.link(group.chat, latest.channel, latest.id) if latest.id else None
    is_reminder = not (concern.has_news or helper)
    text = lines(
        say(catalogue, "concern.reminder") if is_reminder else None,
        (Bold(catalogue("concern.title")),),
        heading(group),
        say(catalogue, "card.author", name=name_of(member), id=member.id),
        *(
            say(catalogue, "card.text", text=spoiler(message.text, _QUOTED))
            for message in concern.messages[-_MESSAGES_SHOWN:]
        ),
        None if latest.id else say(catalogue, "concern.blocked"),
        targeting(catalogue, attacks),
        (Link(catalogue("card.context"), link),) if link else None,
        (),
        say(catalogue, "concern.what_helps"),
        say(catalogue, "concern.if_urgent", directory=DIRECTORY),
        helpline(catalogue, group.settings.helpline),
        say(catalogue, "concern.taken", name=name_of(helper)) if helper else None,
    )
    commands = ["erase_concern"] if helper else ["take_concern", "erase_concern"]
    buttons = (
        Button(catalogue(f"button.{command}"), group.id, f"{command} {concern.id}")
        for command in commands
    )
    return Post(text, (tuple(buttons),))


def targeting(catalogue: Catalogue, attacks: Sequence[Case]) -> Text:
    """Say who has lately aimed abuse at a member, and how often."""
    length = catalogue.duration(ATTACKS_SHOWN_FOR)
    if not attacks:
        return say(catalogue, "targeting.none", length=length)
    authors = {case.author.id: case.author for case in reversed(attacks)}
    counts = Counter(case.author.id for case in attacks)
    rows = (
        say(catalogue, "targeting.row", name=name_of(authors[author]), id=author, number=number)
        for author, number in counts.most_common(_ATTACKERS_NAMED)
    )
    unnamed = len(counts) - _ATTACKERS_NAMED
    return lines(
        say(catalogue, "targeting.title", length=length),
        *rows,
        say(catalogue, "targeting.more", number=unnamed) if unnamed > 0 else None,
    )


def protection(group: Group, member: Person, now: float) -> Text | None:
    until = group.protected_at(now).get(member.id)
    if until is None:
        return None
    return say(group.catalogue, "protection.left", length=group.catalogue.duration(until - now))


def kind_words(catalogue: Catalogue, helplines: Iterable[str]) -> Post:
    return Post(
        lines(
            say(catalogue, "comfort.opening"),
            say(catalogue, "comfort.advice", directory=DIRECTORY),
            *(helpline(catalogue, each) for each in dict.fromkeys(helplines)),
        )
    )


def to_target(group: Group) -> Post:
    """It names no attacker and repeats nothing that they wrote."""
    catalogue = group.catalogue
    return Post(
        lines(
            heading(group),
            say(catalogue, "target.known"),
            say(catalogue, f"target.report.{group.platform}"),
            say(catalogue, "target.elsewhere"),
        )
    )


def request_to_subscribe(group: Group, admins: Mapping[str, Person]) -> Post:
    text = lines(notices.roll_call(admins), say(group.catalogue, "concern.unreachable"))
    return Post(text, ((notices.alerts_button(group),),))


def helpline(catalogue: Catalogue, text: str) -> Text | None:
    """An admin wrote it, so unlike a member's text its addresses are left usable."""
    if not text:
        return None
    parts = filter(None, _ADDRESS.split(text))
    spans = (Link(part, part) if _ADDRESS.fullmatch(part) else part for part in parts)
    return say(catalogue, "comfort.helpline", helpline=tuple(spans))
