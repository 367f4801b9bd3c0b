"""Every command and button: its handler, the right that it needs, and its place in the menus."""

from dataclasses import dataclass
from typing import get_args

from bot.commands import (
    alerts,
    appeals,
    moderation,
    policy,
    privacy,
    records,
    reports,
    review,
    settings,
    words,
)
from bot.commands.call import Answer, Call, Handler
from bot.config import Language
from bot.platforms.base import STAFF, MenuEntry, Option, Right
from bot.text.catalogues import load_catalogue
from bot.text.posts import Post, lines, say
from bot.views.appeals import own_cases


@dataclass(frozen=True, slots=True)
class Command:
    """Whoever holds one of `rights` may use it. With none, anyone may, and needs no group."""

    handler: Handler
    rights: frozenset[Right] = frozenset()
    # Its options: `name`, `name!` if required, or `name=one|another`. None for a button's.
    options: str | None = None
    linkable: bool = False  # harmless enough to run from a link that anyone could have sent


async def help_(call: Call) -> Answer:
    catalogue = call.catalogue
    rows = {
        staff: [
            say(catalogue, "help.row", command=f"/{name}", description=catalogue(f"command.{name}"))
            for name, command in COMMANDS.items()
            # Reporting has a line of its own, since on Discord it is not typed.
            if command.options is not None and bool(command.rights) == staff and name != "report"
        ]
        for staff in (False, True)
    }
    text = lines(
        say(catalogue, "help.about"),
        say(catalogue, f"help.report.{call.context.platform.name}"),
        *rows[False],
        (),
        say(catalogue, "help.for_admins"),
        *rows[True],
    )
    return Answer(Post(text))


async def start(call: Call) -> Answer:
    """Greet someone in private: with their cases if they have any, as a muted member does."""
    if call.request.place.private and (cases := await appeals.own_cases(call)):
        return Answer(own_cases(call.catalogue, cases), private=True)
    return await help_(call)


_DELETE, _RESTRICT, _BAN, _MANAGE = (
    frozenset({right}) for right in (Right.DELETE, Right.RESTRICT, Right.BAN, Right.MANAGE)
)

COMMANDS = {
    "help": Command(help_, options=""),
    "start": Command(start),
    "report": Command(reports.report, options=""),
    "appeal": Command(appeals.appeal, options="case reason", linkable=True),
    "plead": Command(appeals.plead),
    "privacy": Command(privacy.privacy, options=""),
    "mydata": Command(privacy.my_data, options=""),
    "forgetme": Command(privacy.forget_me, options=""),
    "erase": Command(privacy.erase),
    "status": Command(alerts.status, STAFF, ""),
    "settings": Command(settings.settings, _MANAGE, ""),
    "setup": Command(settings.first_choice, _MANAGE),
    "policy": Command(
        policy.policy, _MANAGE, "action=show|set|export|import|changes|undo value file"
    ),
    "words": Command(words.words, _MANAGE, "action=list|block|allow|remove words"),
    "exempt": Command(settings.exempt, _MANAGE, "action=list|add|remove member role channel"),
    "pause": Command(settings.pause, _MANAGE, "duration"),
    "alerts": Command(alerts.alerts, STAFF, "action=on|off", linkable=True),
    "reviewchat": Command(alerts.review_chat, _MANAGE, "action=on|off"),
    "warn": Command(moderation.warn, _DELETE, "member! reason"),
    "mute": Command(moderation.mute, _RESTRICT, "member! duration reason"),
    "unmute": Command(moderation.unmute, _RESTRICT, "member!"),
    "ban": Command(moderation.ban, _BAN, "member! reason"),
    "unban": Command(moderation.unban, _BAN, "member!"),
    "pardon": Command(review.pardon, _DELETE, "case member"),
    "history": Command(records.history, STAFF, "member!"),
    "cases": Command(records.cases, STAFF, "case", linkable=True),
    "check": Command(records.check, STAFF, "text!"),
    "stats": Command(records.stats, STAFF, ""),
    "confirm": Command(review.confirm, _DELETE),
    "dismiss": Command(review.dismiss, _DELETE),
    "dismiss_rest": Command(review.dismiss_rest, _DELETE),
    "case_mute": Command(review.mute, _RESTRICT),
    "case_ban": Command(review.ban, _BAN),
    "allow": Command(review.allow, _MANAGE),
}


def menu() -> list[MenuEntry]:
    return [
        MenuEntry(
            name,
            {
                language: load_catalogue(language)(f"command.{name}")
                for language in get_args(Language)
            },
            next((right for right in Right if right in command.rights), None),
            tuple(map(_option, command.options.split())),
        )
        for name, command in COMMANDS.items()
        if command.options is not None
    ]


def _option(written: str) -> Option:
    name, _, choices = written.removesuffix("!").partition("=")
    description = " · ".join(load_catalogue(each)(f"option.{name}") for each in get_args(Language))
    return Option(name, description, tuple(filter(None, choices.split("|"))), written.endswith("!"))
