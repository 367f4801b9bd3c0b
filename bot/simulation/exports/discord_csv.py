"""Telling bots and system notices from chat in DiscordChatExporter's CSV, which marks neither."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime

from bot.simulation.exports.entry import Skip
from classifiers.tables.columns import column

# With an author's id, these columns show that a table is the exporter's.
OWN_COLUMNS = (column("attachments", ""), column("reactions", ""))

# By this date Discord had taken the #1234 off every person's name, and left it on bots'.
_ONLY_BOTS_TAGGED_SINCE = datetime(2024, 4, 1, tzinfo=UTC).timestamp()
_TAGGED = re.compile(r".+#(?!0000)[0-9]{4}")
# The exporter words these itself, always in English.
_NOTICE = re.compile(
    r"(?:Joined the server|Pinned a message|Started a thread|Left the group"
    r"|(?:Added|Removed) (?:a recipient|.+ (?:to|from) the group)"
    r"|Started a call that lasted .+ minutes|Changed the channel (?:icon|name))\."
    r"|Changed the channel name: .+"
)


def reason_to_skip(cells: Mapping[str, str], last_time: float) -> Skip | None:
    """Say why a row is not chat. Its names are no older than the table's `last_time`."""
    if not ("author_id" in cells and all(each.name in cells for each in OWN_COLUMNS)):
        return None
    if last_time >= _ONLY_BOTS_TAGGED_SINCE and _TAGGED.fullmatch(cells.get("author", "")):
        return Skip.BOT
    return Skip.SERVICE if _NOTICE.fullmatch(cells["text"]) else None
