"""What Telegram will not look up for a bot, remembered for a while, with no text kept."""

from collections.abc import Iterator

import numpy as np

from bot.platforms.telegram.content import Raw, attachments
from classifiers.recent import RecentDict
from policies.message import Person

MESSAGES = 100_000
HANDLES = 40_000
_LATEST = 2_000  # searched first, since most reactions and edits are to one of them
_FINGERPRINT, _CHAT, _MESSAGE, _AUTHOR = range(4)  # the ring's columns
_MEDIA = ("voice", "video", "video_note", "audio", "animation", "sticker", "document")

Sighting = tuple[int, int, int]  # a chat, a message and its author
Row = list[int]


class Recent:
    """A forward names neither its group nor its message, so each is known by date and content."""

    def __init__(self) -> None:
        # A ring of fingerprints and sightings. Only a report, an edit or a reaction searches it.
        self._messages = np.zeros((MESSAGES, 4), np.int64, order="F")
        self._next = 0
        self._handles: RecentDict[str, Person] = RecentDict(HANDLES)

    def see(self, message: Raw, author: Person, text: str) -> None:
        chat, number = message["chat"]["id"], message["message_id"]
        self._messages[self._next] = (_fingerprint(message, text), chat, number, int(author.id))
        self._next = (self._next + 1) % MESSAGES
        self.meet(author)

    def meet(self, person: Person) -> None:
        if person.handle:
            self._handles.keep(person.handle, person)

    def original_of(self, forward: Raw, text: str) -> Sighting | None:
        row = next(self._rows_with(_FINGERPRINT, _fingerprint(forward, text)), None)
        return (row[_CHAT], row[_MESSAGE], row[_AUTHOR]) if row else None

    def author_of(self, chat: int, message: int) -> int | None:
        row = self._last_seen(chat, message)
        return row[_AUTHOR] if row else None

    def has_written(self, chat: int, user: int) -> bool:
        ring = self._messages
        return bool(np.any((ring[:, _CHAT] == chat) & (ring[:, _AUTHOR] == user)))

    def has_changed(self, message: Raw, text: str) -> bool | None:
        """Compare a message with how it was last seen. Return None if it has not been."""
        row = self._last_seen(message["chat"]["id"], message["message_id"])
        return row[_FINGERPRINT] != _fingerprint(message, text) if row else None

    def by_handle(self, mention: str) -> Person:
        """Resolve an @handle. One that has not been seen stands for itself."""
        unknown = Person.by_handle(mention)
        return self._handles.get(unknown.handle, unknown)

    def _last_seen(self, chat: int, message: int) -> Row | None:
        return next((row for row in self._rows_with(_MESSAGE, message) if row[_CHAT] == chat), None)

    def _rows_with(self, column: int, value: int) -> Iterator[Row]:
        """Yield the rows that hold a value in a column, the newest first."""
        latest = max(0, self._next - _LATEST)
        for start, end in ((latest, self._next), (0, latest), (self._next, MESSAGES)):
            (found,) = (self._messages[start:end, column] == value).nonzero()
            for place in reversed(found.tolist()):
                yield self._messages[start + place].tolist()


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
