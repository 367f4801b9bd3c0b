"""Who is in a chat, and whom each message is aimed at."""

import re
from array import array
from bisect import bisect_left

from bot.simulation.exports.entry import ExportEntry
from policies.message import Person

# Where a format writes mentions as plain text, a name of up to three words follows the @.
_MENTION = re.compile(r"(?<!\w)@(\w[\w.]*\w|\w)(?: (\w+))?(?: (\w+))?")
_SERIAL = re.compile(r"-?[0-9]{1,18}|[1-8][0-9]{18}")


class TargetResolver:
    """One chat's members, and the author of each of its messages so far."""

    def __init__(self) -> None:
        self.members: dict[str, Person] = {}
        self._by_name: dict[str, Person] = {}
        # Platforms number messages upwards, and two flat lists take a sixth of a dict's memory.
        self._serials = array("q")
        self._authors: list[Person] = []
        self._other_authors: dict[str, Person] = {}

    def add(self, entry: ExportEntry) -> None:
        author = entry.author
        if not author.id:
            return
        if author.id not in self.members:
            self.members[author.id] = author
            for name in filter(None, (author.id, author.name, author.handle)):
                self._by_name.setdefault(name.casefold().removeprefix("@"), author)
        serial = _serial(entry.id)
        if serial is not None and (not self._serials or serial > self._serials[-1]):
            self._serials.append(serial)
            self._authors.append(author)
        else:
            self._other_authors[entry.id] = author

    def target_of(self, entry: ExportEntry) -> Person | None:
        """Return whom a message first mentions, or else replies to."""
        if entry.mention and not entry.mention.id.startswith("@"):
            return entry.mention
        if "@" in entry.text and (named := self._first_named(entry.text)):
            return named
        # As in the live bot, an unknown @handle may well be that of the member replied to.
        return (self._author_of(entry.reply_to) if entry.reply_to else None) or entry.mention

    def _first_named(self, text: str) -> Person | None:
        for mention in _MENTION.finditer(text):
            words = [word.casefold() for word in mention.groups() if word]
            for length in range(len(words), 0, -1):
                if member := self._by_name.get(" ".join(words[:length])):
                    return member
        return None

    def _author_of(self, message_id: str) -> Person | None:
        serial = _serial(message_id)
        if serial is not None and message_id not in self._other_authors:
            place = bisect_left(self._serials, serial)
            if place < len(self._serials) and self._serials[place] == serial:
                return self._authors[place]
        return self._other_authors.get(message_id)


def _serial(message_id: str) -> int | None:
    return int(message_id) if _SERIAL.fullmatch(message_id) else None
