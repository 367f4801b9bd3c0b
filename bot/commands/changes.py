"""Changing a group's settings: checked first, and logged with who did it."""

import asyncio
import time
from collections.abc import Callable, Iterable
from dataclasses import replace

import tomli_w

from bot import clock
from bot.commands.call import Call, ObjectionError
from bot.domain.groups import Group, Settings
from bot.domain.tasks import Kind, Task
from bot.store.changes import Change
from bot.store.cipher import Cipher
from bot.store.database import Transaction
from bot.store.groups import with_texts_hashed
from bot.text.catalogues import Catalogue
from bot.text.posts import Text, say, shorten
from classifiers.words import problem_with
from policies.allowed_texts import as_fingerprints
from policies.documents import Document, MistakeError, require_fit
from policies.loading import build_policy, resolve

Edit = Callable[[Settings], Settings]

_LONGEST_REASON = 600
_FREE_SECONDS, _REST_FACTOR = 0.02, 3
# Pydantic has several names for what is one mistake to an admin.
_SAME_MISTAKE = {
    "literal_error": "enum",
    "int_type": "int_parsing",
    "int_from_float": "int_parsing",
    "float_type": "float_parsing",
    "bool_type": "bool_parsing",
    "tuple_type": "list_type",
    "frozen_set_type": "list_type",
    "model_type": "dict_type",
}


def of_document(edit: Callable[[Document], Document]) -> Edit:
    return lambda settings: replace(settings, document=edit(settings.document))


def with_entries(key: str, entries: Iterable[str]) -> Edit:
    return of_document(lambda old: {**old, key: list(dict.fromkeys([*old.get(key, []), *entries]))})


def without_entry(key: str, entry: str) -> Edit:
    return of_document(lambda old: {**old, key: [it for it in old.get(key, []) if it != entry]})


def exported(document: Document, cipher: Cipher) -> bytes:
    """Write a stored policy as a file that works without the bot's key."""
    if hashes := document.get("allowed_texts"):
        document = document | {"allowed_texts": as_fingerprints(hashes, cipher.undo_digest)}
    return tomli_w.dumps(resolve(document)).encode()


async def change(call: Call, edit: Edit) -> None:
    """Check the edit before taking the database, which all groups share."""
    before, started = call.group.settings, time.monotonic()
    try:
        after = await _edited(call, before, edit)
    finally:
        # The largest policy takes a tenth of a second, so a run of them must leave others room.
        await asyncio.sleep(_REST_FACTOR * max(0, time.monotonic() - started - _FREE_SECONDS))
    async with call.effect() as store:
        group = await store.groups.get(call.group.id)
        if group.settings != before:
            after = await _edited(call, group.settings, edit)
        await _save(call, store, group, after)


async def write_change(call: Call, store: Transaction, edit: Edit) -> None:
    """Make a change as one part of a command's effect."""
    group = await store.groups.get(call.group.id)
    await _save(call, store, group, await _edited(call, group.settings, edit))


async def _edited(call: Call, before: Settings, edit: Edit) -> Settings:
    cipher = call.context.database.cipher

    def checked() -> Settings:
        settings = edit(before)
        build_policy(settings.document)
        _refuse_unusable_words(before.document, settings.document)
        settings = with_texts_hashed(settings, cipher)
        require_fit(exported(settings.document, cipher))  # or it could not be imported again
        return settings

    try:
        return await asyncio.to_thread(checked)
    except MistakeError as error:
        raise ObjectionError("refuse.invalid", reason=_reason(call.catalogue, error)) from None


async def _save(call: Call, store: Transaction, group: Group, settings: Settings) -> None:
    if settings != group.settings:
        summary = shorten(call.request.written, 80)
        await store.changes.add(
            group.id, Change(call.user, clock.now(), summary, group.settings, settings)
        )
        call.found = await store.groups.save(replace(group, settings=settings))
        if settings.automod or group.settings.automod:
            await store.tasks.add(Task(group.id, Kind.WORD_FILTER))


def _refuse_unusable_words(before: Document, after: Document) -> None:
    """Refuse a new entry that could never match. Those already stored are left as they are."""
    for key in ("blocked_words", "allowed_words"):
        stored = set(before.get(key, ()))
        for entry in after.get(key, ()):
            if entry not in stored and (problem := problem_with(entry)):
                raise MistakeError(f"{key}: {problem}", f"entry.{problem}", shorten(entry, 40))


def _reason(catalogue: Catalogue, error: MistakeError) -> Text:
    """Say what is wrong in the group's language."""
    kind = _SAME_MISTAKE.get(error.kind, error.kind)
    key = f"mistake.{kind}" if f"mistake.{kind}" in catalogue.entries else "mistake.value"
    return say(catalogue, key, key=error.key, expected=shorten(error.expected, _LONGEST_REASON))
