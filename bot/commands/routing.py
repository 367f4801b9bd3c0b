"""From a request to its handler: which group it is for, and whether its maker may."""

from dataclasses import replace

from bot.commands.call import Answer, Call, ObjectionError
from bot.commands.care import is_distressed
from bot.commands.parameters import read_arguments
from bot.commands.review_chat import group_to_link, is_for_own_chat
from bot.commands.table import COMMANDS, Command
from bot.domain.groups import Group
from bot.store.requests import awaited_from
from bot.text.posts import Button, Post, rows_of, say, shorten
from bot.views import notices

_MOST_GROUPS_OFFERED = 10
# These buttons still work after two groups are merged. A case's do not, since it is renumbered.
_OUTLAST_MERGING = ("setup", "alerts", "take_concern", "erase_concern")


async def route(call: Call) -> Answer:
    call.found = _group_of(call)
    if call.request.command == "start" and call.request.text:
        _follow_link(call)
    if call.request.command == "resume":
        await _resume(call)
    if call.request.command == "said":
        await _complete_awaited(call)
    command = COMMANDS.get(call.request.command)
    if command is None or (call.request.group and call.found is None):
        raise ObjectionError("refuse.expired")
    if command.rights and (question := await _authorise(call, command)):
        return question
    answer = await command.handler(call, **await read_arguments(call, command.handler))
    # If a button resumed the request, the answer replaces the post that held the button.
    return replace(answer, replace=True) if call.resumes and not answer.private else answer


async def park(call: Call, label: str, group: Group, *, in_private: bool = False) -> Button:
    """Set a request aside, and return the button that resumes it."""
    request = replace(call.request, group=group.id)
    name = await call.context.database.transact(
        lambda store: store.requests.park(group.platform, request)
    )
    return Button(label, group.id, f"resume {name}", in_private)


def _group_of(call: Call) -> Group | None:
    context, request = call.context, call.request
    reviewed = context.groups.reviewed_in(context.platform.name, request.place.channel)
    here = context.find_group(request.chat)
    if request.group is not None:
        # A button works in its own group, in that group's review chat, and in private.
        group = context.groups.get(request.group)
        if group is None and request.command in _OUTLAST_MERGING:
            group = next((it for it in context.groups if it.absorbed == request.group), None)
        if request.chat and group not in (here, *reviewed):
            return None
    elif request.chat and (named := group_to_link(context, request)):
        group = here if here and context.serves(here) else named
    elif request.chat and reviewed:
        group = reviewed[0] if len(reviewed) == 1 else None
    else:
        group = here
    return group if group and context.serves(group) else None


def _follow_link(call: Call) -> None:
    """Unpack `/start GROUP-COMMAND-ARGUMENT`, as a button that opens a private chat sends it."""
    match call.request.text.split("-"):
        case [group, name, *argument] if (
            group.isdecimal() and len(group) < 10 and len(argument) < 2
        ):
            if name == "resume" or (name in COMMANDS and COMMANDS[name].linkable):
                line = " ".join([name, *argument])
                call.request = replace(call.request, line=line, group=int(group))
                call.found = _group_of(call)


async def _resume(call: Call) -> None:
    name = call.request.text
    parked = await call.parked(name)
    if parked is None:
        raise ObjectionError("refuse.expired")
    if parked.user and parked.user.id != call.user.id:
        raise ObjectionError("refuse.not_yours")
    call.resumes = name
    call.request = replace(
        call.request,
        line=parked.line,
        options=parked.options,
        group=parked.group,
        person=parked.person,
        scope=parked.scope,
        scope_name=parked.scope_name,
        subject=parked.subject,
        attachment=parked.attachment,
    )
    call.found = _group_of(call)


async def _complete_awaited(call: Call) -> None:
    """Give a private message to the command that asked for it, unless it is a cry for help."""
    name, text = awaited_from(call.user.id), call.request.text
    parked = await call.parked(name)
    if parked and text and call.request.place.private and not await is_distressed(call, text):
        call.resumes = name
        call.request = replace(call.request, line=f"{parked.line} {text}", group=parked.group)
        call.found = _group_of(call)


async def _authorise(call: Call, command: Command) -> Answer | None:
    """Check the maker's rights now, or return the question that must be answered first."""
    call.found = await _own_chat_instead(call) or call.found
    if call.found is None and (question := await _choose_group(call)):
        return question
    if await _is_anonymous_admin(call):
        call.request = replace(call.request, user=None)
        button = await park(call, call.catalogue("button.identify"), call.group)
        asked = say(call.catalogue, "ask.identify", command=f"/{shorten(call.request.line, 40)}")
        return Answer(Post(asked, ((button,),)))
    call.rights = await call.context.platform.rights(call.group.chat, call.user.id)
    if not call.rights & command.rights:
        key = "refuse.right" if len(command.rights) == 1 else "refuse.any_right"
        raise ObjectionError(key, right=notices.rights(call.group, command.rights))
    return None


async def _own_chat_instead(call: Call) -> Group | None:
    """In a review chat, return the chat's own group if the command is about that."""
    context, request = call.context, call.request
    names_its_group = request.group is not None and not call.resumes
    own = context.served_group(request.chat)
    if request.user is None or names_its_group or own is None:
        return None
    return own if await is_for_own_chat(call, own) else None


async def _is_anonymous_admin(call: Call) -> bool:
    """Say whether the maker posts as the group or its channel, which hides their rights."""
    context, user = call.context, call.request.user
    if user is None:
        return True
    is_alias = context.platform.is_alias(user.id)
    return is_alias and user.id in await context.admins.with_aliases(call.group)


async def _choose_group(call: Call) -> Answer | None:
    """Find the group of a command sent in private or in a review chat. If unclear, ask."""
    context, request = call.context, call.request
    if request.chat:
        groups = context.groups.reviewed_in(context.platform.name, request.place.channel)
    else:
        ids = await call.read(lambda store: store.subscribers.groups_of(call.user.id))
        groups = [
            group for group in map(context.groups.get, ids) if group and context.serves(group)
        ]
    if len(groups) < 2:
        call.found = next(iter(groups), None)
        return None
    buttons = [await park(call, group.name, group) for group in groups[:_MOST_GROUPS_OFFERED]]
    return Answer(Post(say(call.catalogue, "ask.group"), rows_of(buttons, 2)))
