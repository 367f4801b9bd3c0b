"""Labelled messages, and splits of them that do not leak."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256

from classifiers.normaliser import normalise
from classifiers.taxonomy import Category, Signal

_FINGERPRINT_DIGITS = 12


@dataclass(frozen=True, slots=True)
class Example:
    """A labelled message. An abusive one has no categories when nobody assigned any."""

    text: str
    abusive: bool
    categories: tuple[Category, ...] = ()  # the main one first
    source: str = ""
    kind: str = ""
    dialect: str = ""
    borderline: bool = False  # careful readers would disagree on whether it is abusive
    signals: frozenset[Signal] = frozenset()
    sought: frozenset[Signal] = frozenset()  # the signals that its labeller looked for


def parse_categories(listing: str) -> tuple[Category, ...]:
    return tuple(map(Category, listing.replace(",", " ").split()))


def fingerprint(text: str) -> str:
    """Return a short hash of a text. It ignores spacing, and does not use the normaliser."""
    return sha256(" ".join(text.split()).encode()).hexdigest()[:_FINGERPRINT_DIGITS]


def distinct(examples: Iterable[Example]) -> list[Example]:
    """Keep the first of each normalised text, and none of a text that is labelled both ways."""
    firsts: dict[str, Example] = {}
    disputed = set()
    for example in examples:
        key = normalise(example.text)
        if firsts.setdefault(key, example).abusive != example.abusive:
            disputed.add(key)
    return [example for key, example in firsts.items() if key and key not in disputed]


def without(examples: Iterable[Example], held_out: Iterable[Example]) -> list[Example]:
    """Drop the examples that match a held-out text once normalised."""
    taken = {normalise(example.text) for example in held_out}
    return [example for example in examples if normalise(example.text) not in taken]


def is_held_out(text: str, share: float, salt: str) -> bool:
    """Choose about `share` of all texts, by their hashes."""
    position: float = int(fingerprint(salt + text), 16) / 16**_FINGERPRINT_DIGITS
    return position < share


def split(
    examples: Sequence[Example], share: float, salt: str = ""
) -> tuple[list[Example], list[Example]]:
    """Hold out about `share` by a hash of the text, and give the rest and then that part.

    Splitting one of the parts again needs another `salt`.
    """
    kept: list[Example] = []
    held_out: list[Example] = []
    for example in examples:
        (held_out if is_held_out(example.text, share, salt) else kept).append(example)
    return without(kept, held_out), held_out
