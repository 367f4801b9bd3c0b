"""/policy: show, set, export, import, list changes and undo one."""

import asyncio
from collections.abc import Callable
from dataclasses import asdict
from typing import Literal

from bot import clock
from bot.commands.arguments import Attachment, number_in, split_word
from bot.commands.call import Answer, Call, ObjectionError
from bot.commands.changes import Edit, change, exported, of_document
from bot.commands.keywords import in_english
from bot.commands.settings import to_preset
from bot.domain.groups import Settings
from bot.text.posts import Button, File, Post, lines, name_of, rows_of, say
from bot.views import setup
from bot.views.changes import describe
from policies.allowed_texts import is_hash
from policies.documents import MAX_BYTES, Document, MistakeError, parse_toml
from policies.editing import reverted, with_value
from policies.loading import build_policy
from policies.schema import Preset

_CHANGES_LISTED = 10


async def policy(
    call: Call,
    action: Literal["show", "set", "export", "import", "changes", "undo"] | None = None,
    value: str = "",
    file: Attachment = "",
) -> Answer:
    implied = "set" if value else "import" if file else "show"
    match action or implied:
        case "show":
            return Answer(setup.policy(call.group))
        case "export":
            return await _export(call)
        case "changes":
            return await _changes(call)
        case "import":
            await _import(call, value, file)
        case "undo":
            await _undo(call, value)
        case "set":
            await _set(call, value)
    return Answer(Post(lines(say(call.catalogue, "done.changed"), setup.state(call.group))))


async def _export(call: Call) -> Answer:
    document, cipher = call.group.settings.document, call.context.database.cipher
    file = File("policy.toml", await asyncio.to_thread(exported, document, cipher))
    return Answer(Post(say(call.catalogue, "policy.exported"), file=file), private=True)


def _as_written(edit: Callable[[Document], Document]) -> Edit:
    """Refuse a keyed hash that an admin writes. An export would unlock one that was stolen."""

    def checked(before: Document) -> Document:
        after, stored = edit(before), set(before.get("allowed_texts", ()))
        entries = build_policy(after).allowed_texts if "allowed_texts" in after else ()
        if any(is_hash(entry) and entry not in stored for entry in entries):
            raise MistakeError("allowed_texts: holds a stored hash", "value", "allowed_texts")
        return after

    return of_document(checked)


async def _set(call: Call, text: str) -> None:
    key, value = split_word(text)
    key, value = in_english(key).lower(), in_english(value.removeprefix("=").strip())
    if key in list(Preset) and not value:
        await change(call, to_preset(key))
    elif value:
        await change(call, _as_written(lambda document: with_value(document, key, value)))
    else:
        raise ObjectionError("policy.usage")


async def _import(call: Call, pasted: str, attachment: str) -> None:
    content = pasted.encode()
    if attachment:
        content = await call.context.platform.download(attachment, MAX_BYTES + 1)
    if not content.strip():
        raise ObjectionError("refuse.no_file")
    await change(call, _as_written(lambda _: parse_toml(content)))


async def _changes(call: Call) -> Answer:
    catalogue = call.catalogue
    log = await call.read(lambda store: store.changes.of_group(call.group.id))
    latest = list(log.items())[:_CHANGES_LISTED]
    rows = (
        say(
            catalogue,
            "policy.change",
            number=number,
            name=name_of(each.by),
            ago=catalogue.duration(clock.now() - each.time),
            summary=describe(catalogue, each.summary, each.before, each.after),
        )
        for number, each in latest
    )
    buttons = (
        Button(catalogue("button.undo", number=number), call.group.id, f"policy undo {number}")
        for number, each in latest
        if each.undoable
    )
    title = say(catalogue, "policy.changes" if log else "policy.no_changes")
    return Answer(Post(lines(title, *rows), rows_of(buttons, 3)), private=bool(log))


async def _undo(call: Call, word: str) -> None:
    log = await call.read(lambda store: store.changes.of_group(call.group.id))
    log = {number: each for number, each in log.items() if each.undoable}
    undone = log.get((number_in(word) or 0) if word else max(log, default=0))
    if undone is None:
        raise ObjectionError("refuse.no_change")
    before, after = asdict(undone.before), asdict(undone.after)
    await change(call, lambda now: Settings(**reverted(asdict(now), before, after)))
