"""From a preset's name, a file or a document to a policy."""

from functools import cache
from pathlib import Path

from classifiers.errors import InputError
from policies.documents import Document, read_toml, validate
from policies.schema import Policy, Preset

_PRESETS = Path(__file__).with_name("presets")


def load_policy(source: str) -> Policy:
    """Load a preset by its name, or a TOML file by its path."""
    return build_policy(load_document(source))


def load_document(source: str) -> Document:
    """Return the checked, unmerged form of a policy, which is what is stored and edited."""
    if source.lower() in list(Preset):
        return {"extends": source.lower()}
    if not Path(source).exists():
        raise InputError(f"no policy {source!r}: give a TOML file or one of {', '.join(Preset)}")
    try:
        document = read_toml(Path(source))
        if not document:
            raise InputError('it is empty; for the default policy, write extends = "balanced"')
        build_policy(document)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    return document


def build_policy(document: Document) -> Policy:
    return validate(Policy, resolve(document))


def resolve(document: Document) -> Document:
    """Merge a document over the preset that it extends.

    A document with rules and no `extends` takes the default's settings, but none of its rules.
    """
    base = _preset(Preset.BALANCED)
    if "extends" not in document and "rules" in document:
        return _merge({**base, "rules": []}, document)
    name = str(document.get("extends", Preset.BALANCED)).strip().lower()
    if name != Preset.BALANCED and name in list(Preset):
        base = _merge(base, _preset(Preset(name)))
    return _merge({**base, "extends": name}, document)


@cache
def _preset(name: Preset) -> Document:
    return read_toml(_PRESETS / f"{name}.toml")


def _merge(base: Document, changes: Document) -> Document:
    merged = dict(base)
    for key, value in changes.items():
        inherited = base.get(key)
        if isinstance(value, dict) and isinstance(inherited, dict):
            merged[key] = _merge(inherited, value)
        elif key == "rules" and isinstance(value, list) and inherited:
            # The document's own rules come first, so that an error gives their place in it.
            replaced = [rule.get("name") for rule in value if isinstance(rule, dict)]
            merged[key] = value + [rule for rule in inherited if rule["name"] not in replaced]
        else:
            merged[key] = value
    return merged
