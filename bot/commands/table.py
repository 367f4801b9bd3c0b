"""Every command and button: its handler, the right that it needs, and its place in the menus."""

from dataclasses import dataclass
from typing import get_args

from bot.commands import (
    alerts,
    appeals,
    care,
    deleting,
    digest,
    friends,
    moderation,
    policy,
    privacy,
    protection,
    records,
    reports,
    review,
    review_chat,
    settings,
    telling,
    words,
)
from bot.commands.arguments import KeywordType
from bot.commands.call import Answer, Call, Handler
from bot.commands.parameters import Parameter, parameters_of
from bot.config import Language
from bot.platforms.base import STAFF, MenuEntry, Option, Right
from bot.text.catalogues import load_catalogue
from bot.views.appeals import own_cases
from bot.views.help import help_post


@dataclass(frozen=True, slots=True)
class Command:
    """Whoever holds one of `rights` may use it. With none, anyone may, and needs no group."""

    handler: Handler
    rights: frozenset[Right] = frozenset()
    in_menu: bool = True  # false for one that only a button runs
    linkable: bool = False  # harmless enough to run from a link that anyone could have sent


async def help_(call: Call) -> Answer:
    """List the commands that the asker may use. An anonymous admin may be any admin."""
    rights = STAFF if call.request.user is None else await call.rights_here()
    listed = {name: command for name, command in COMMANDS.items() if command.in_menu}
    del listed["report"]  # it has a line of its own, since on Discord it is not typed
    post = help_post(
        call.catalogue,
        call.context.platform.name,
        [name for name, command in listed.items() if not command.rights],
        [name for name, command in listed.items() if command.rights & rights],
        in_group=call.found is not None,
    )
    return Answer(post, fleeting=True)


async def start(call: Call) -> Answer:
    """Greet someone in private: with their cases if they have any, as a muted member does."""
    if call.request.place.private and (cases := await appeals.own_cases(call)):
        return Answer(own_cases(call.catalogue, cases), private=True)
    return await help_(call)


async def said(call: Call, text: str = "") -> Answer:
    """Answer a private message that is no command."""
    if not text:
        return await start(call)
    if await care.is_distressed(call, text):
        post = await care.kind_words(call)
    elif pleaded := await appeals.as_reason(call, text):
        return pleaded
    else:
        post = (await start(call)).post
    return Answer(await telling.offer_to_tell(call, post, text), private=True)


_DELETE, _RESTRICT, _BAN, _MANAGE = (
    frozenset({right}) for right in (Right.DELETE, Right.RESTRICT, Right.BAN, Right.MANAGE)
)

COMMANDS = {
    "help": Command(help_),
    "start": Command(start, in_menu=False),
    "said": Command(said, in_menu=False),
    "report": Command(reports.report),
    "tell": Command(telling.tell),
    "tell_draft": Command(telling.continue_draft, in_menu=False),
    "appeal": Command(appeals.appeal, linkable=True),
    "plead": Command(appeals.plead, in_menu=False),
    "privacy": Command(privacy.privacy),
    "mydata": Command(privacy.my_data),
    "forgetme": Command(privacy.forget_me),
    "unfriend": Command(friends.unfriend),
    "erase": Command(privacy.erase, in_menu=False),
    "status": Command(alerts.status, STAFF),
    "settings": Command(settings.settings, _MANAGE),
    "setup": Command(settings.first_choice, _MANAGE, in_menu=False),
    "policy": Command(policy.policy, _MANAGE),
    "words": Command(words.words, _MANAGE),
    "exempt": Command(settings.exempt, _MANAGE),
    "helpline": Command(care.helpline, _MANAGE),
    "pause": Command(settings.pause, _MANAGE),
    "alerts": Command(alerts.alerts, STAFF, linkable=True),
    "reviewchat": Command(review_chat.review_chat, _MANAGE),
    "del": Command(deleting.delete, _DELETE),
    "purge": Command(deleting.purge, _DELETE),
    "warn": Command(moderation.warn, _DELETE),
    "mute": Command(moderation.mute, _RESTRICT),
    "unmute": Command(moderation.unmute, _RESTRICT),
    "kick": Command(moderation.kick, _BAN),
    "ban": Command(moderation.ban, _BAN),
    "unban": Command(moderation.unban, _BAN),
    "pardon": Command(review.pardon, _DELETE),
    "protect": Command(protection.protect, _DELETE),
    "clearstrikes": Command(moderation.clear_strikes, _DELETE),
    "history": Command(records.history, STAFF),
    "cases": Command(records.cases, STAFF, linkable=True),
    "check": Command(records.check, STAFF),
    "stats": Command(records.stats, STAFF),
    "reveal": Command(records.reveal, STAFF, in_menu=False),
    "take_concern": Command(care.take_concern, STAFF, in_menu=False),
    "erase_concern": Command(care.erase_concern, STAFF, in_menu=False),
    "confirm": Command(review.confirm, _DELETE, in_menu=False),
    "dismiss": Command(review.dismiss, _DELETE, in_menu=False),
    "dismiss_rest": Command(digest.dismiss_rest, _DELETE, in_menu=False),
    "reopen": Command(review.reopen, _DELETE, in_menu=False),
    "case_mute": Command(review.mute, _RESTRICT, in_menu=False),
    "case_ban": Command(review.ban, _BAN, in_menu=False),
    "friends": Command(friends.mark, _DELETE, in_menu=False),
    "not_friends": Command(friends.unmark, _DELETE, in_menu=False),
    "allow": Command(review.allow, _MANAGE, in_menu=False),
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
            tuple(_option(name, each) for each in parameters_of(command.handler) if each.in_menu),
            any_moderator=command.rights == STAFF,
        )
        for name, command in COMMANDS.items()
        if command.in_menu
    ]


def _option(command: str, parameter: Parameter) -> Option:
    name, catalogues = parameter.name, list(map(load_catalogue, get_args(Language)))
    own_key = f"option_of.{command}.{name}"
    key = own_key if own_key in catalogues[0].entries else f"option.{name}"
    description = " · ".join(catalogue(key) for catalogue in catalogues)
    choices = parameter.type.choices if isinstance(parameter.type, KeywordType) else ()
    return Option(name, description, choices, parameter.required)
