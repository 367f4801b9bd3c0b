"""Changes to a policy's document, as chat commands make them. None alters its argument."""

import copy
import re
from typing import Any

from classifiers.errors import InputError
from policies.documents import Document, MistakeError, parse_toml
from policies.loading import resolve
from policies.schema import Policy, Preset

_LIST_KEYS = ("actions", "categories", "patterns", "aimed_at")
_DEEPEST_KEY = 3


def with_preset(document: Document, preset: Preset) -> Document:
    """Switch presets. The group's own rules and words stay; its tweaks to a preset's rules go."""
    inherited = {rule["name"] for rule in resolve({"extends": preset})["rules"]}
    own = [rule for rule in document.get("rules", []) if rule["name"] not in inherited]
    # An imported export spells out the old preset's values, which would hide the new one's.
    old = resolve({"extends": document.get("extends", Preset.BALANCED)})
    tables = {
        name: {key: value for key, value in table.items() if value != old[name].get(key)}
        for name, table in document.items()
        if isinstance(old.get(name), dict)
    }
    return {**document, **tables, "extends": str(preset), "rules": own}


def with_value(document: Document, key: str, typed: str) -> Document:
    """Set a dotted key, such as `strikes.expire_after`, or a rule's, as `insult.min_severity`."""
    *tables, name = key.removeprefix("rules.").split(".", _DEEPEST_KEY - 1)
    value = _value(name, typed)
    if len(tables) == 1 and tables[0] not in Policy.model_fields:
        return _with_rule_value(document, tables[0], name, value)
    changed = table = copy.deepcopy(document)
    for part in tables:
        table = table.setdefault(part, {})
        if not isinstance(table, dict):
            raise MistakeError(f"{part}: has no keys inside it", "not_a_table", part[:40])
    table[name] = value
    return changed


def reverted(current: Any, before: Any, after: Any) -> Any:
    """Undo one change, and keep what was changed since. None stands for a missing key."""
    kinds = {type(each) for each in (current, before, after) if each is not None}
    if before == after:
        return current
    if current == after or kinds not in ({dict}, {list}):
        return before
    if kinds == {list}:
        current, before, after = current or [], before or [], after or []
        kept = [item for item in current if item in before or item not in after]
        return kept + [item for item in before if item not in after and item not in kept]
    current, before, after = current or {}, before or {}, after or {}
    merged = {
        key: reverted(current.get(key), before.get(key), after.get(key)) for key in current | before
    }
    return {key: value for key, value in merged.items() if value is not None}


def _with_rule_value(document: Document, rule_name: str, key: str, value: Any) -> Document:
    rules = {rule["name"]: rule for rule in resolve(document)["rules"]}
    if rule_name not in rules:
        name, names = rule_name[:40], ", ".join(rules)
        raise MistakeError(f"{name}: no such rule; there are {names}", "no_rule", name, names)
    others = [rule for rule in document.get("rules", []) if rule["name"] != rule_name]
    changed = {**document, "rules": [{**rules[rule_name], key: value}, *others]}
    # A document with rules and no `extends` inherits no rules, so name the default preset.
    return changed if "rules" in document else {"extends": str(Preset.BALANCED), **changed}


def _value(key: str, typed: str) -> Any:
    """Read a TOML value, or what someone would type for it on a phone."""
    if key in _LIST_KEYS and not typed.startswith("["):
        return re.findall(r"\w+", typed)
    if re.fullmatch(r"[\d.٫]+", typed):
        typed = "".join(str(int(each)) if each.isdecimal() else "." for each in typed)
    try:
        return parse_toml(f"value = {typed}".encode())["value"]
    except InputError:
        return typed
