"""What a change to a group's settings did, in the group's language."""

from collections.abc import Iterator

from bot.domain.groups import Settings
from bot.text.catalogues import Catalogue
from bot.views.policy_differences import differences
from policies.documents import Document
from policies.loading import build_policy
from policies.schema import ENTRY_LISTS, Policy

_MOST_LISTED = 3


def describe(catalogue: Catalogue, command: str, before: Settings, after: Settings) -> str:
    match command.split():
        case ["reviewchat", *_]:
            return catalogue("change.review_chat")
        case ["policy", "import", *_] | ["policy"]:
            return catalogue("change.imported")
    changed = [*_settings(catalogue, before, after), *_policy(catalogue, before, after)]
    if (unlisted := len(changed) - _MOST_LISTED) > 0:
        changed[_MOST_LISTED:] = [catalogue("change.others", number=unlisted)]
    return catalogue.listing(changed) or catalogue("change.nothing")


def _settings(catalogue: Catalogue, before: Settings, after: Settings) -> Iterator[str]:
    for switch in ("watching", "bare_words", "automod"):
        if getattr(before, switch) != getattr(after, switch):
            yield catalogue(f"change.{switch}.{'on' if getattr(after, switch) else 'off'}")
    if before.paused_until != after.paused_until:
        yield catalogue(f"change.paused.{'on' if after.paused_until else 'off'}")
    if before.helpline != after.helpline:
        yield catalogue(f"change.helpline.{'on' if after.helpline else 'off'}")
    if before.language != after.language:
        yield catalogue(f"change.language.{after.language}")
    for scope, name in (before.exemptions | after.exemptions).items():
        if scope not in before.exemptions:
            yield catalogue("done.exempted", name=name)
        elif scope not in after.exemptions:
            yield catalogue("done.unexempted", name=name)


def _policy(catalogue: Catalogue, before: Settings, after: Settings) -> Iterator[str]:
    old, new = before.document, after.document
    if old.get("extends") != new.get("extends"):
        yield catalogue("setup.policy", preset=_name(catalogue, "preset", new.get("extends")))
    elif old != new:
        yield from differences(catalogue, _without_words(old), _without_words(new))
    old_responses, new_responses = old.get("responses", {}), new.get("responses", {})
    for category in old_responses | new_responses:
        if old_responses.get(category) != new_responses.get(category):
            yield catalogue(
                "change.response",
                category=_name(catalogue, "category", category),
                response=_name(catalogue, "shorthand", new_responses.get(category, "default")),
            )
    for key in ENTRY_LISTS:
        if old.get(key, []) != new.get(key, []):
            yield catalogue(f"change.{key}", old=len(old.get(key, [])), new=len(new.get(key, [])))


def _without_words(document: Document) -> Policy:
    """Building the word lists of each old version would be slow."""
    return build_policy({key: each for key, each in document.items() if key not in ENTRY_LISTS})


def _name(catalogue: Catalogue, table: str, written: str | None) -> str:
    return catalogue(f"{table}.{(written or 'custom').strip().lower()}")
