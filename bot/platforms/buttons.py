"""Reading the data of a button that was pressed, on any platform."""

import re

_DATA = re.compile(r"([0-9]{1,9}) (.+)")


def read_button(data: str) -> tuple[int, str] | None:
    """Return its group and its command line, or None if the bot did not write it."""
    found = _DATA.fullmatch(data)
    return (int(found[1]), found[2]) if found else None
