"""Every command and button, with the right that it needs, and the answers that list them."""

from dataclasses import dataclass

from bot.commands import (
    alerts,
    appeals,
    care,
    checking,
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
    stats,
    telling,
    words,
)
from bot.commands.call import Answer, Call, Handler
from bot.platforms.base import STAFF, Right
from bot.views.appeals import own_cases
from bot.views.help import help_post, short_help


@dataclass(frozen=True, slots=True)
class Command:
    """Whoever holds one of `rights` may use it. With none, anyone may, and needs no group."""

    handler: Handler
    rights: frozenset[Right] = frozenset()
    in_menu: bool = True  # false for one that only a button or a private message runs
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
    elif cases := await appeals.own_cases(call):
        post = own_cases(call.catalogue, cases)
    else:
        post = short_help(call.catalogue, call.context.platform.name)
    return Answer(await telling.offer_to_tell(call, post, text), private=True)


async def appeal_reason(call: Call, case: int, text: str) -> Answer:
    """Take a private message as an appeal's reason, unless the appeal has moved on meanwhile."""
    return await appeals.add_reason(call, case, text) or await said(call, text)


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
    "tell_groups": Command(telling.offer_more_groups, in_menu=False),
    "appeal": Command(appeals.appeal, linkable=True),
    "plead": Command(appeals.plead, in_menu=False),
    "appeal_reason": Command(appeal_reason, in_menu=False),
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
    "check": Command(checking.check, STAFF),
    "stats": Command(stats.stats, STAFF),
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
