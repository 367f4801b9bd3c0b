"""Whole messages that a group has allowed.

An entry is a text, its fingerprint, or a keyed hash of that. The bot stores keyed hashes, which are
useless without its key. It exports fingerprints, which any bot and `rifq simulate` can match.
"""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterable

Digest = Callable[[str], str]  # from a fingerprint to its keyed hash, both in hexadecimal

_HASH_PREFIX, _FINGERPRINT_PREFIX = "hash:", "sha256:"
_HASH_ENTRY = re.compile(rf"{_HASH_PREFIX}[0-9a-f]{{64}}")
_FINGERPRINT_DIGITS = 32
_FINGERPRINT_ENTRY = re.compile(rf"{_FINGERPRINT_PREFIX}([0-9a-f]{{{_FINGERPRINT_DIGITS}}})")

# Stored hashes are made from `essence`, so a change to it makes them match nothing. That is why
# it does not share the classifier's normaliser, which changes with the model.
_ADDRESS_OR_KEYCAP = re.compile(
    r"https?://[!-~]+|<(?:@[!&]?|#|a?:\w{1,32}:)\d+>|@[\w.]+|\d\ufe0f?\u20e3", re.ASCII
)
_SAME_LETTER = dict(zip("ٱىیةکı", "اييهكi", strict=True))
_EMOJI_FILED_AS_LETTERS = "ℹ"
_REPEATED = re.compile(r"(\D)\1+")


class _Letters(dict[int, str]):
    """A table for `str.translate` that keeps letters and digits, and fills as they are met."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if not character.isalnum() or character in _EMOJI_FILED_AS_LETTERS:
            return ""
        self[code] = "".join(map(_plain, unicodedata.normalize("NFKD", character).casefold()))
        return self[code]


def _plain(character: str) -> str:
    if character.isdecimal():
        return str(int(character))
    is_letter = unicodedata.category(character) in ("Ll", "Lo")  # not a vowel mark or a tatweel
    return _SAME_LETTER.get(character, character) if is_letter else ""


_LETTERS = _Letters()


def essence(text: str) -> str:
    """Reduce a text to its letters and digits, or to its emoji if it has neither."""
    text = _ADDRESS_OR_KEYCAP.sub("", text)
    kept = text.translate(_LETTERS) or "".join(c for c in text if unicodedata.category(c) == "So")
    return _REPEATED.sub(r"\1", kept)


def hash_entry(text: str, digest: Digest) -> str:
    """Return the entry that allows a text without holding it."""
    return _HASH_PREFIX + digest(_fingerprint(text))


def is_hash(entry: str) -> bool:
    return _HASH_ENTRY.fullmatch(entry) is not None


def all_hashed(entries: Iterable[str], digest: Digest) -> list[str]:
    hashed = (
        entry if is_hash(entry) else _HASH_PREFIX + digest(_fingerprint_in(entry))
        for entry in entries
    )
    return list(dict.fromkeys(hashed))


def as_fingerprints(hashes: Iterable[str], undo_digest: Callable[[str], str]) -> list[str]:
    return [_FINGERPRINT_PREFIX + undo_digest(each.removeprefix(_HASH_PREFIX)) for each in hashes]


def _fingerprint(text: str) -> str:
    return hashlib.sha256(essence(text).encode()).hexdigest()[:_FINGERPRINT_DIGITS]


def _fingerprint_in(entry: str) -> str:
    given = _FINGERPRINT_ENTRY.fullmatch(entry)
    return given[1] if given else _fingerprint(entry)


class AllowedTexts:
    """Matches a text whatever emoji, punctuation or spacing is added to it."""

    def __init__(self, entries: Iterable[str]) -> None:
        self._known = frozenset(
            each if is_hash(each) else _fingerprint_in(each) for each in entries
        )

    def include(self, text: str, digest: Digest | None) -> bool:
        """Say whether a text is allowed.

        Keyed hashes match only with the `digest` that made them.
        """
        fingerprint = _fingerprint(text)
        if fingerprint in self._known:
            return True
        return digest is not None and _HASH_PREFIX + digest(fingerprint) in self._known
