"""/words: a group's blocked words, allowed words and allowed texts."""

import re
from collections.abc import Collection
from typing import Literal

from bot.casework.lookups import load_allowed_texts
from bot.commands.arguments import number_in
from bot.commands.call import Answer, Call, ObjectionError
from bot.commands.changes import Edit, change, of_document, with_entries
from bot.text.posts import File, Post, lines, say, spoiler
from classifiers.words import problem_with, spelling
from policies.allowed_texts import hash_entry, is_hash
from policies.documents import Document
from policies.schema import ENTRY_LISTS, Policy

_KEYS = {"block": "blocked_words", "allow": "allowed_words"}
_QUOTED = 60
_HASH_SHOWN = 11
_MOST_REFUSED = 10
_MOST_LISTED = 40
_LONGEST_LIST = 1_750  # past either, the list goes as a file


async def words(
    call: Call, action: Literal["list", "block", "allow", "remove"] | None = None, words: str = ""
) -> Answer:
    typed = [entry.strip() for entry in re.split("[,،\n]", words) if entry.strip()]
    if action in _KEYS and typed:
        return await _add(call, _KEYS[action], typed)
    if action == "remove" and words:
        return await _remove(call, [*typed, words])
    if action == "list" or not (action or words):
        return await _list(call)
    raise ObjectionError("words.usage")


async def _add(call: Call, key: str, typed: list[str]) -> Answer:
    """Add the entries that can work, and name each one that cannot."""
    catalogue = call.catalogue
    problems = {entry: problem_with(entry) for entry in typed}
    usable = list({spelling(entry): entry for entry in typed if not problems[entry]}.values())
    if usable:
        # Taken off the other lists first, since a word cannot be both blocked and allowed.
        await change(call, lambda old: with_entries(key, usable)(_without(usable)(old)))
    refusals = [
        say(catalogue, f"mistake.entry.{problem}", key=spoiler(entry, _QUOTED))
        for entry, problem in problems.items()
        if problem
    ]
    unnamed = len(refusals) - _MOST_REFUSED
    text = lines(
        say(catalogue, f"done.{key}", number=len(usable)) if usable else None,
        *refusals[:_MOST_REFUSED],
        say(catalogue, "words.more_refused", number=unnamed) if unnamed > 0 else None,
    )
    return Answer(Post(text))


async def _remove(call: Call, typed: list[str]) -> Answer:
    entries = [entry for _, entry in _entries(call.group.policy)]
    wanted = set(map(_identity, typed))
    hashed = hash_entry(typed[-1], call.context.database.cipher.digest)
    chosen = [entry for entry in entries if entry == hashed or _identity(entry) in wanted]
    if not chosen and (number := number_in(typed[-1])):
        chosen = entries[number - 1 : number]
    if not chosen:
        raise ObjectionError("refuse.no_word")
    await change(call, _without(chosen))
    return Answer(call.post("done.removed_words", number=len(chosen)))


async def _list(call: Call) -> Answer:
    catalogue = call.catalogue
    entries = list(enumerate(await _readable_entries(call), 1))
    usage = say(catalogue, "words.usage")
    if not entries:
        return Answer(Post(lines(say(catalogue, "words.none"), (), usage)))
    rows = (
        say(
            catalogue,
            "words.row",
            number=n,
            kind=catalogue(f"words.{key}"),
            text=spoiler(entry, _QUOTED),
        )
        for n, (key, entry) in entries
    )
    post = Post(lines(*rows, (), usage))
    if len(entries) > _MOST_LISTED or len(post.plain) > _LONGEST_LIST:
        whole = "\n".join(
            f"{n}. {catalogue(f'words.{key}')}: {entry}" for n, (key, entry) in entries
        )
        post = Post(usage, file=File("words.txt", whole.encode()))
    return Answer(post, private=True)


async def _readable_entries(call: Call) -> list[tuple[str, str]]:
    """Show an allowed text while its case holds it, and after that only the start of its hash."""
    texts = await call.read(lambda store: load_allowed_texts(store, call.group))

    def readable(key: str, entry: str) -> str:
        if key != "allowed_texts":
            return entry
        return texts.get(entry) or call.catalogue("words.hashed", hash=entry[:_HASH_SHOWN])

    return [(key, readable(key, entry)) for key, entry in _entries(call.group.policy)]


def _entries(policy: Policy) -> list[tuple[str, str]]:
    return [(key, entry) for key in ENTRY_LISTS for entry in getattr(policy, key)]


def _identity(entry: str) -> str:
    """Return what entries are compared by: their spelling, or the entry itself if it has none."""
    return entry if is_hash(entry) else spelling(entry) or entry


def _without(entries: Collection[str]) -> Edit:
    gone = set(map(_identity, entries))

    def edit(document: Document) -> Document:
        return document | {
            key: [entry for entry in document[key] if _identity(entry) not in gone]
            for key in ENTRY_LISTS
            if key in document
        }

    return of_document(edit)
