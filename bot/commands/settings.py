"""/settings, /pause, /exempt and the introduction's buttons."""

import time
from dataclasses import replace

from bot.commands.arguments import length_in, member_in, split_word
from bot.commands.call import Answer, Call, ObjectionError
from bot.commands.changes import Edit, change, of_document
from bot.config import Language
from bot.domain.groups import Settings
from bot.text.posts import Post, lines, name_of, say
from bot.views import setup
from classifiers.taxonomy import Category
from policies.documents import Document
from policies.durations import DAY, HOUR
from policies.editing import with_preset
from policies.schema import Preset

LONGEST_PAUSE = 7 * DAY
MOST_EXEMPTIONS = 50


def to_preset(preset: str) -> Edit:
    return of_document(lambda document: with_preset(document, Preset(preset)))


async def settings(call: Call) -> Answer:
    match [split_word(word)[0] for word in call.argument.split()]:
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
    return Answer(setup.panel(call.group), replace=True)


async def first_choice(call: Call) -> Answer:
    if call.argument == "watch":
        await change(call, lambda old: replace(old, watching=True))
    elif call.argument in list(Preset):
        await change(call, lambda old: replace(to_preset(call.argument)(old), watching=False))
    return Answer(Post(setup.state(call.group)))


async def pause(call: Call) -> Answer:
    until = 0.0
    if split_word(call.argument)[0] != "off":
        length, rest = length_in(call, call.argument, HOUR, LONGEST_PAUSE)
        if rest:
            raise ObjectionError("refuse.duration", longest=call.catalogue.duration(LONGEST_PAUSE))
        until = time.time() + length
    await change(call, lambda old: replace(old, paused_until=until))
    return Answer(Post(setup.state(call.group)))


async def exempt(call: Call) -> Answer:
    request = call.request
    verb, rest = split_word(call.argument)
    if verb == "list" or not (call.argument or request.person or request.scope or request.subject):
        return _exemptions(call)
    scope, name = await _scope(call, rest if verb in ("add", "remove") else call.argument)

    def edit(old: Settings) -> Settings:
        others = {each: label for each, label in old.exemptions.items() if each != scope}
        if verb != "remove" and len(others) >= MOST_EXEMPTIONS:
            raise ObjectionError("refuse.too_many_exemptions", number=MOST_EXEMPTIONS)
        return replace(old, exemptions=others if verb == "remove" else {**others, scope: name})

    await change(call, edit)
    return Answer(call.post("done.unexempted" if verb == "remove" else "done.exempted", name=name))


async def _scope(call: Call, text: str) -> tuple[str, str]:
    scope, topic = call.request.scope, call.request.place.topic
    if not scope and split_word(text)[0] == "topic":
        if not topic:
            raise ObjectionError("refuse.no_topic")
        scope = f"topic:{topic}"
    if scope:
        kind, _, id_ = scope.partition(":")
        return scope, call.catalogue(f"scope.{kind}", id=call.request.scope_name or id_)
    member, _ = await member_in(call, text)
    return f"member:{member.id}", f"{name_of(member)} ({member.id})"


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
