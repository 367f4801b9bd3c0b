"""Mending what exporters write into JSON, and that JSON forbids."""

import re
from collections.abc import Iterator
from typing import TextIO

_CHUNK_LENGTH = 256 * 1024

# Valid escapes are matched too, so that the search never starts in the middle of one.
_ESCAPE = re.compile(
    r"\\(?:\\|ud[89ab]\w\w\\ud[c-f]\w\w|x(?P<control>[0-9a-f]{2})|(?P<half>ud[89a-f]\w\w))",
    re.IGNORECASE,
)
_UNQUOTED_FILE = re.compile(r'(?<=[ \t]"document_id": )[^"\r\n]*?(,?)(?=[\r\n])')


def repaired_chunks(text: TextIO) -> Iterator[str]:
    """Yield a text in pieces that end with a line, or failing that with a comma.

    No fault that is mended here spans either, so each piece can be mended by itself.
    """
    rest = ""
    while chunk := text.read(_CHUNK_LENGTH):
        chunk = rest + chunk
        end = chunk.rfind("\n") + 1 or chunk.rfind(",") + 1 or len(chunk)
        yield _repaired(chunk[:end])
        rest = chunk[end:]
    yield _repaired(rest)


def _repaired(source: str) -> str:
    if '"document_id"' in source:  # Telegram Desktop 4.1.1 left a custom emoji's file unquoted
        source = _UNQUOTED_FILE.sub(r"null\1", source)
    return _ESCAPE.sub(_sound_escape, source) if "\\" in source else source


def _sound_escape(found: re.Match[str]) -> str:
    if found["control"]:  # Telegram Desktop writes a control character as \x0C
        return f"\\u00{found['control']}"
    return "\ufffd" if found["half"] else found[0]  # half an emoji cannot be written out again
