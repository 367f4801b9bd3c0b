"""Which messages of a Telegram export the live bot would take as commands, and not judge."""

import re

from bot.domain.requests import CONFIDENTIAL_COMMANDS
from bot.text.catalogues import load_catalogue

_COMMAND = re.compile(r"/(?P<name>[A-Za-z_]+)(?P<bot>@\w+)?(?:\s*$|(?P<words>\s))")


def is_unjudged_command(text: str) -> bool:
    """Say whether a text is one of Rifq's commands alone, or one such as /report with its reason.

    An export does not say which bot is Rifq, so words that are sent to a named bot are judged.
    """
    found = _COMMAND.match(text)
    if found is None:
        return False
    name = found["name"].lower()
    if found["words"]:
        return name in CONFIDENTIAL_COMMANDS and not found["bot"]
    # The catalogue describes each command, and loads much faster than their table.
    return name == "start" or f"command.{name}" in load_catalogue("en").entries
