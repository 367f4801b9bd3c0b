"""What Telegram will not look up for a bot, remembered for a while, with no text kept."""

import numpy as np
from cachetools import FIFOCache
from numpy.typing import NDArray

from bot.platforms.telegram.content import Raw, attachments
from policies.message import Person

MESSAGES = 100_000
HANDLES = 50_000
_MEDIA = ("voice", "video", "video_note", "audio", "animation", "sticker", "document")

Sighting = tuple[int, int, int]  # a chat, a message and its author
Rows = NDArray[np.intp]


class Recent:
    """A forward names neither its group nor its message, so each is known by date and content."""

    def __init__(self) -> None:
        # A ring of fingerprints and sightings. Only a report or an edit searches it.
        self._messages = np.zeros((MESSAGES, 4), np.int64, order="F")
        self._next = 0
        self._handles: FIFOCache[str, Person] = FIFOCache(HANDLES)

    def see(self, message: Raw, author: Person, text: str) -> None:
        sighting = (message["chat"]["id"], message["message_id"], int(author.id))
        self._messages[self._next] = (_fingerprint(message, text), *sighting)
        self._next = (self._next + 1) % MESSAGES
        self.meet(author)

    def meet(self, person: Person) -> None:
        if person.handle and self._handles.get(person.handle) != person:
            self._handles[person.handle] = person

    def original_of(self, forward: Raw, text: str) -> Sighting | None:
        return self._latest(np.flatnonzero(self._messages[:, 0] == _fingerprint(forward, text)))

    def author_of(self, chat: int, message: int) -> int | None:
        found = self._latest(self._rows_of(chat, message))
        return found[2] if found else None

    def has_written(self, chat: int, user: int) -> bool:
        return bool(np.any((self._messages[:, 1] == chat) & (self._messages[:, 3] == user)))

    def has_changed(self, message: Raw, text: str) -> bool | None:
        """Compare a message with how it was last seen. Return None if it has not been."""
        rows = self._rows_of(message["chat"]["id"], message["message_id"])
        if not rows.size:
            return None
        return bool(self._last_row(rows)[0] != _fingerprint(message, text))

    def by_handle(self, mention: str) -> Person:
        """Resolve an @handle. One that has not been seen stands for itself."""
        unknown = Person.by_handle(mention)
        return self._handles.get(unknown.handle, unknown)

    def _rows_of(self, chat: int, message: int) -> Rows:
        rows = np.flatnonzero(self._messages[:, 2] == message)
        return rows.compress(self._messages[rows, 1] == chat)

    def _last_row(self, rows: Rows) -> list[int]:
        """Of some rows, return the one that was written last."""
        row: list[int] = self._messages[rows[rows.searchsorted(self._next) - 1]].tolist()
        return row

    def _latest(self, rows: Rows) -> Sighting | None:
        if not rows.size:
            return None
        _, chat, message, author = self._last_row(rows)
        return chat, message, author


def _fingerprint(message: Raw, text: str) -> int:
    """Hash what a message and any forward of it have in common."""
    origin = message.get("forward_origin")
    if origin is None:
        sender = (message.get("sender_chat") or message["from"]).get("first_name", "")
    else:  # a hidden sender still shows their name
        sender = origin.get("sender_user", {}).get("first_name") or origin.get(
            "sender_user_name", ""
        )
    media = None
    if not text:
        file = next(filter(None, map(message.get, _MEDIA)), None) or message.get("photo", [{}])[-1]
        media = file.get("file_unique_id")
    date, first_name = (origin or message)["date"], sender.partition(" ")[0]
    return hash((date, first_name, text, media, attachments(message)))
