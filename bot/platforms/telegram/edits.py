"""Telling a member's edit from the updates that only look like one.

Telegram reports a message's first reaction as an edit, dated now, however old the message is.
"""

from bot.platforms.telegram.content import Raw
from bot.platforms.telegram.recent import Recent
from policies.durations import HOUR, MINUTE

EDITABLE_FOR = 48 * HOUR + 5 * MINUTE
# Telegram keeps an update for a day, so an edit may be read that long after it was made.
ARRIVAL_KEPT = EDITABLE_FOR + 24 * HOUR
_KEY = "arrived:"


class Edits:
    """Compares an edit with what was seen before, and with when the bot began to read its chat."""

    def __init__(self, recent: Recent, positions: dict[str, str]) -> None:
        self._recent = recent
        self._arrivals = {key: int(at) for key, at in positions.items() if key.startswith(_KEY)}
        self._unsaved: dict[str, str] = {}

    def note_arrival(self, chat: int, date: int) -> None:
        self._arrivals[f"{_KEY}{chat}"] = date
        self._unsaved[f"{_KEY}{chat}"] = str(date)

    def take_positions(self, now: float) -> dict[str, str]:
        """Return the arrivals to store, and an empty value for each that no longer matters."""
        expired = [key for key, date in self._arrivals.items() if now - date > ARRIVAL_KEPT]
        for key in expired:
            del self._arrivals[key]
        positions, self._unsaved = self._unsaved | dict.fromkeys(expired, ""), {}
        return positions

    def is_real(self, message: Raw, text: str) -> bool:
        if message.get("edit_date", message["date"]) - message["date"] > EDITABLE_FOR:
            return False
        changed = self._recent.has_changed(message, text)
        if changed is not None:
            return changed
        # With nothing to compare it to, it counts unless the message predates the bot.
        return bool(message["date"] >= self._arrivals.get(f"{_KEY}{message['chat']['id']}", 0))
