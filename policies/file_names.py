"""The words in files' names.

Devices and websites make most names up, and random letters and digits can read as Arabizi abuse.
"""

import re
from collections.abc import Iterable

_EXTENSION = re.compile(r"\.[A-Za-z0-9]{1,5}$")
_SEPARATORS = re.compile(r"[-_.+()\s]+")
_HEXADECIMAL = re.compile(r"[0-9a-f]+", re.IGNORECASE)
_LATIN_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_ARABIZI_WORD = re.compile(r"[A-Z]?[a-z]*[2-9][a-z]*")
_DEVICE_WORDS = frozenset(
    {
        *("img", "image", "photo", "pxl", "dsc", "screenshot", "unknown", "spoiler"),
        *("vid", "video", "aud", "audio", "voice", "message", "file", "doc", "document"),
    }
)


def file_words(file_names: Iterable[str]) -> list[str]:
    """Return, for each name that has any, the words that a person typed."""
    return list(filter(None, map(_typed_words, file_names)))


def _typed_words(file_name: str) -> str:
    pieces = list(filter(None, _SEPARATORS.split(_EXTENSION.sub("", file_name))))
    if not file_name.isascii():
        return " ".join(pieces)
    pieces = [
        piece
        for piece in pieces
        if not _HEXADECIMAL.fullmatch(piece) and piece.lower() not in _DEVICE_WORDS
    ]
    if not any(map(_LATIN_WORD.fullmatch, pieces)):  # digits spell words only beside other words
        return ""
    return " ".join(it for it in pieces if _LATIN_WORD.fullmatch(it) or _ARABIZI_WORD.fullmatch(it))
