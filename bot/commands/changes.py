"""Changing a group's settings: checked first, and logged with who did it."""

import asyncio
from collections.abc import Callable, Iterable
from dataclasses import replace

import tomli_w

from bot import clock
from bot.commands.call import Call, ObjectionError
from bot.domain.groups import Settings
from bot.domain.tasks import Kind, Task
from bot.store.cipher import Cipher
from bot.store.database import Transaction
from bot.store.groups import Change
from bot.text.catalogues import Catalogue
from bot.text.posts import Text, say, shorten
from classifiers.words import problem_with
from policies.allowed_texts import as_fingerprints
from policies.documents import Document, MistakeError, require_fit
from policies.loading import build_policy, resolve

Edit = Callable[[Settings], Settings]

_LONGEST_REASON = 600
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


def exported(document: Document, cipher: Cipher) -> bytes:
    """Write a stored policy as a file that works without the bot's key."""
    if hashes := document.get("allowed_texts"):
        document = document | {"allowed_texts": as_fingerprints(hashes, cipher.undo_digest)}
    return tomli_w.dumps(resolve(document)).encode()


async def change(call: Call, edit: Edit) -> None:
    async with call.effect() as store:
        await write_change(call, store, edit)


async def write_change(call: Call, store: Transaction, edit: Edit) -> None:
    group = await store.groups.get(call.group.id)

    def edited() -> Settings:
        settings = edit(group.settings)
        build_policy(settings.document)
        _refuse_unusable_words(group.settings.document, settings.document)
        settings = store.groups.with_texts_hashed(settings)
        require_fit(exported(settings.document, store.cipher))  # or it could not be imported again
        return settings

    try:
        settings = await asyncio.to_thread(edited)  # the largest policy takes a tenth of a second
    except MistakeError as error:
        raise ObjectionError("refuse.invalid", reason=_reason(call.catalogue, error)) from None
    if settings != group.settings:
        summary = shorten(call.request.written, 80)
        await store.groups.log(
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
