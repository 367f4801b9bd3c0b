"""How two versions of a policy's rules and thresholds differ, in the group's language."""

from collections.abc import Iterator
from typing import Any

from bot.text.catalogues import Catalogue
from bot.views import labels
from policies.schema import Policy, Table

_DURATIONS = ("mute", "within", "expire_after", "burst", "warnings_within")
# For each key that holds a list, the catalogue's table of names for its members.
_LISTS = {"actions": "action", "categories": "category", "patterns": "pattern", "aimed_at": "aim"}


def differences(catalogue: Catalogue, old: Policy, new: Policy) -> Iterator[str]:
    for key in ("hold_banter", "sure_at"):
        if getattr(old, key) != getattr(new, key):
            yield _setting(catalogue, catalogue(f"setting.{key}"), key, getattr(new, key))
    for category, weight in new.category_weights.items():
        if weight != old.category_weights[category]:
            named = catalogue(f"category.{category}")
            label = catalogue("change.key", table=catalogue("setting.weights"), key=named)
            yield _setting(catalogue, label, "weights", weight)
    if {rule.name for rule in old.rules} != {rule.name for rule in new.rules}:
        yield catalogue("change.rules")
    for title, before, after in _tables(catalogue, old, new):
        for key, value in after:
            if value != getattr(before, key):
                label = catalogue("change.key", table=title, key=catalogue(f"setting.{key}"))
                yield label if key == "ladder" else _setting(catalogue, label, key, value)


def _tables(catalogue: Catalogue, old: Policy, new: Policy) -> Iterator[tuple[str, Table, Table]]:
    """Yield each table that both versions have: its title, and then each version of it."""
    yield catalogue("setting.strikes"), old.strikes, new.strikes
    yield catalogue("rule.blocked_word"), old.blocked, new.blocked
    yield catalogue("rule.rapid_abuse"), old.rapid_abuse, new.rapid_abuse
    for pattern, window in new.patterns:
        yield catalogue(f"pattern.{pattern}"), getattr(old.patterns, pattern), window
    old_rules = {rule.name: rule for rule in old.rules}
    for rule in new.rules:
        if rule.name in old_rules:
            title = catalogue("change.rule", name=labels.rule_name(catalogue, rule.name)[:40])
            yield title, old_rules[rule.name], rule


def _setting(catalogue: Catalogue, label: str, key: str, value: Any) -> str:
    return catalogue("change.value", setting=label, value=_value(catalogue, key, value))


def _value(catalogue: Catalogue, key: str, value: Any) -> str:
    if key in _DURATIONS:
        return catalogue.duration(value)
    if key in _LISTS:
        if_empty = catalogue("response.nothing" if key == "actions" else "setting.value.any")
        return labels.named(catalogue, _LISTS[key], sorted(value)) or if_empty
    match value:
        case None:
            return catalogue("setting.value.default")
        case bool():
            return catalogue("setting.value.yes" if value else "setting.value.no")
        case "sure" | "unsure":
            return catalogue(f"card.{value}")
    return f"{value:g}"
