"""/settings, /pause, /exempt and the introduction's buttons."""

from dataclasses import replace
from typing import Annotated, Literal

from bot import clock
from bot.commands.arguments import (
    NOT_IN_MENU,
    Channel,
    DurationType,
    Leftover,
    Member,
    Role,
    Scope,
    Word,
)
from bot.commands.call import Answer, Call, ObjectionError
from bot.commands.changes import Edit, change, of_document
from bot.commands.keywords import in_english
from bot.config import Language
from bot.domain.groups import Settings
from bot.platforms.base import Right
from bot.text.posts import Post, lines, quoted_name, say
from bot.views import notices, setup
from bot.views.notices import neutral_mention
from classifiers.taxonomy import Category
from policies.documents import Document
from policies.durations import DAY, HOUR
from policies.editing import with_preset
from policies.schema import Preset

MOST_EXEMPTIONS = 50
_PAUSE_LENGTH = DurationType(7 * DAY, may_be_off=True)


def to_preset(preset: str) -> Edit:
    return of_document(lambda document: with_preset(document, Preset(preset)))


async def settings(call: Call, choice: Leftover = "") -> Answer:
    platform = call.context.platform
    match [in_english(word).lower() for word in choice.split()]:
        case ["categories"]:
            return Answer(setup.categories(call.group), replace=True)
        case ["category", category] if category in list(Category):
            return Answer(setup.responses(call.group, Category(category)), replace=True)
        case ["category", category, response]:
            await change(call, of_document(lambda old: _with_response(old, category, response)))
            return Answer(setup.categories(call.group), replace=True)
        case ["preset", preset] if preset in list(Preset):
            await change(call, to_preset(preset))
        case ["language", "ar" | "en" as code]:
            language: Language = code
            await change(call, lambda old: replace(old, language=language))
        case ["watch", "on" | "off" as switch]:
            await change(call, lambda old: replace(old, watching=switch == "on"))
        case ["bare_words", "on" | "off" as switch]:
            await change(call, lambda old: replace(old, bare_words=switch == "on"))
        case ["automod", "on" | "off" as switch] if platform.filters_words:
            if switch == "on" and Right.MANAGE not in await platform.own_rights(call.group.chat):
                right = notices.rights(call.group, {Right.MANAGE})
                raise ObjectionError("automod.needs_right", right=right)
            await change(call, lambda old: replace(old, automod=switch == "on"))
    return Answer(setup.panel(call.group, offer_automod=platform.filters_words), replace=True)


async def first_choice(call: Call, choice: Word) -> Answer:
    if choice == "watch":
        await change(call, lambda old: replace(old, watching=True))
    elif choice in list(Preset):
        await change(call, lambda old: replace(to_preset(choice)(old), watching=False))
    return Answer(Post(setup.state(call.group)))


async def pause(
    call: Call, duration: Annotated[int, _PAUSE_LENGTH] = HOUR, unread: Leftover = ""
) -> Answer:
    if duration and unread:
        raise _PAUSE_LENGTH.objection(call)
    until = clock.now() + duration if duration else 0.0
    await change(call, lambda old: replace(old, paused_until=until))
    return Answer(Post(setup.state(call.group)))


async def exempt(
    call: Call,
    action: Literal["list", "add", "remove"] | None = None,
    *,
    topic: Annotated[Literal["topic"], NOT_IN_MENU] | None = None,
    member: Member | None = None,
    role: Role | None = None,
    channel: Channel | None = None,
) -> Answer:
    place = role or channel or (_this_topic(call) if topic else None)
    if action == "list" or not (action or place or member):
        return _exemptions(call)
    if place:
        scope = f"{place.kind}:{place.id}"
        name = call.catalogue(f"scope.{place.kind}", id=place.name or place.id)
    elif member:
        scope, name = f"member:{member.id}", f"{quoted_name(member)} ({member.id})"
    else:
        raise ObjectionError("refuse.whom")
    removing = action == "remove"

    def edit(old: Settings) -> Settings:
        others = {each: label for each, label in old.exemptions.items() if each != scope}
        if not removing and len(others) >= MOST_EXEMPTIONS:
            raise ObjectionError("refuse.too_many_exemptions", number=MOST_EXEMPTIONS)
        return replace(old, exemptions=others if removing else {**others, scope: name})

    await change(call, edit)
    shown = neutral_mention(call.catalogue, member) if member and not place else name
    return Answer(call.post("done.unexempted" if removing else "done.exempted", name=shown))


def _this_topic(call: Call) -> Scope:
    request = call.request
    if not request.place.topic:
        raise ObjectionError("refuse.no_topic")
    return Scope("topic", request.place.topic, request.scope_name)


def _exemptions(call: Call) -> Answer:
    catalogue = call.catalogue
    rows = [
        say(catalogue, "exempt.row", name=name) for name in call.group.settings.exemptions.values()
    ]
    title = say(catalogue, "exempt.list" if rows else "exempt.none")
    usage = say(catalogue, f"exempt.usage.{call.group.platform}")
    return Answer(Post(lines(title, *rows, (), usage)), private=bool(rows))


def _with_response(document: Document, category: str, response: str) -> Document:
    others = {c: r for c, r in document.get("responses", {}).items() if c.lower() != category}
    return {
        **document,
        "responses": others | ({} if response == "default" else {category: response}),
    }
