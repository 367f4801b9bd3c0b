"""What a change to a group's settings did, in the group's language."""

from collections.abc import Iterator

from bot.domain.groups import Settings
from bot.text.catalogues import Catalogue

_WORD_LISTS = ("blocked_words", "allowed_words", "allowed_texts")


def describe(catalogue: Catalogue, command: str, before: Settings, after: Settings) -> str:
    """A change to one of the policy's own keys has no name, so its command stands for it."""
    match command.split():
        case ["reviewchat", *_]:
            return catalogue("change.review_chat")
        case ["policy", "import", *_] | ["policy"]:
            return catalogue("change.imported")
    changed = [*_settings(catalogue, before, after), *_policy(catalogue, before, after)]
    return catalogue.listing(changed) or command


def _settings(catalogue: Catalogue, before: Settings, after: Settings) -> Iterator[str]:
    for switch in ("watching", "bare_words", "automod"):
        if getattr(before, switch) != getattr(after, switch):
            yield catalogue(f"change.{switch}.{'on' if getattr(after, switch) else 'off'}")
    if before.paused_until != after.paused_until:
        yield catalogue(f"change.paused.{'on' if after.paused_until else 'off'}")
    if before.language != after.language:
        yield catalogue(f"change.language.{after.language}")
    for scope, name in (before.exemptions | after.exemptions).items():
        if scope not in before.exemptions:
            yield catalogue("done.exempted", name=name)
        elif scope not in after.exemptions:
            yield catalogue("done.unexempted", name=name)


def _policy(catalogue: Catalogue, before: Settings, after: Settings) -> Iterator[str]:
    """Read the documents as they are: building a policy for each old version would be slow."""
    old, new = before.document, after.document
    if old.get("extends") != new.get("extends"):
        yield catalogue("setup.policy", preset=_name(catalogue, "preset", new.get("extends")))
    old_responses, new_responses = old.get("responses", {}), new.get("responses", {})
    for category in old_responses | new_responses:
        if old_responses.get(category) != new_responses.get(category):
            yield catalogue(
                "change.response",
                category=_name(catalogue, "category", category),
                response=_name(catalogue, "shorthand", new_responses.get(category, "default")),
            )
    for key in _WORD_LISTS:
        if old.get(key, []) != new.get(key, []):
            yield catalogue(f"change.{key}", old=len(old.get(key, [])), new=len(new.get(key, [])))


def _name(catalogue: Catalogue, table: str, written: str | None) -> str:
    return catalogue(f"{table}.{(written or 'custom').strip().lower()}")
