"""Changing a group's settings: checked first, and logged with who did it."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import tomli_w

from bot import clock
from bot.commands.call import Call, ObjectionError
from bot.domain.groups import Settings
from bot.store.database import Transaction
from bot.store.groups import Change
from bot.text.catalogues import Catalogue
from bot.text.posts import Text, say, shorten
from classifiers.errors import InputError
from policies.documents import Document, MistakeError, parse_toml
from policies.loading import build_policy, resolve

Edit = Callable[[Settings], Settings]

_LONGEST_REASON = 600


def of_document(edit: Callable[[Document], Document]) -> Edit:
    return lambda settings: replace(settings, document=edit(settings.document))


def with_entries(key: str, entries: Iterable[str]) -> Edit:
    return of_document(lambda old: {**old, key: list(dict.fromkeys([*old.get(key, []), *entries]))})


def exported(document: Document) -> bytes:
    return tomli_w.dumps(resolve(document)).encode()


async def change(call: Call, edit: Edit) -> None:
    async with call.effect() as store:
        await write_change(call, store, edit)


async def write_change(call: Call, store: Transaction, edit: Edit) -> None:
    group = await store.groups.get(call.group.id)
    try:
        settings = edit(group.settings)
        build_policy(settings.document)
        settings = store.groups.with_texts_hashed(settings)
        parse_toml(exported(settings.document))  # what is kept must fit back in when exported
    except InputError as error:
        raise ObjectionError("refuse.invalid", reason=_reason(call.catalogue, error)) from None
    if settings != group.settings:
        summary = shorten(call.request.written, 80)
        await store.groups.log(
            group.id, Change(call.user, clock.now(), summary, group.settings, settings)
        )
        call.found = await store.groups.save(replace(group, settings=settings))


def _reason(catalogue: Catalogue, error: InputError) -> Text:
    """Say the common mistakes in the group's language, and quote the reason for any other."""
    if isinstance(error, MistakeError) and f"mistake.{error.kind}" in catalogue.entries:
        expected = shorten(error.expected, _LONGEST_REASON)
        return say(catalogue, f"mistake.{error.kind}", key=error.key, expected=expected)
    return say(catalogue, "mistake.unusable", reason=shorten(str(error), _LONGEST_REASON))
