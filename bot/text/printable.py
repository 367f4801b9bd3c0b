"""Members' words, made safe to print."""

import re

from bot.text.catalogues import without_overrides

_CONTROLS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


def printable(text: str) -> str:
    """Put a text on one line, with nothing in it that a terminal would obey."""
    return _CONTROLS.sub(" ", without_overrides(text)).strip()
