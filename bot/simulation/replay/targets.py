"""Who is in a chat, and so whom an entry mentions or replies to."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Iterator

from bot.simulation.exports.entry import ExportEntry, name_key
from policies.message import MemberMention, Passage, Person

_AT_SIGN = re.compile(r"(?<!\w)@")
_END_OF_NAME = re.compile(r"\w+|\S")
_LONGEST_NAME = 64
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
                self._by_name.setdefault(name_key(name), author)
        serial = _serial(entry.id)
        if serial is not None and (not self._serials or serial > self._serials[-1]):
            self._serials.append(serial)
            self._authors.append(author)
        else:
            self._other_authors[entry.id] = author

    def mentions_in(self, entry: ExportEntry) -> tuple[MemberMention, ...]:
        """Return an entry's mentions, with the chat's own members wherever they are known."""
        if entry.mentions is None:
            return tuple(self._typed_mentions(entry.text)) if "@" in entry.text else ()
        return tuple(map(self._resolved, entry.mentions))

    def _resolved(self, mention: MemberMention) -> MemberMention:
        named = mention.member
        if named is None or (named.identified and named.handle):  # the export said who they are
            return mention
        known = self.members.get(named.id) if named.identified else self._by_name.get(named.handle)
        return MemberMention(mention.passage, known or named)

    def _typed_mentions(self, text: str) -> Iterator[MemberMention]:
        """Find each @ that a member's name follows, taking the longest name that fits."""
        for at in _AT_SIGN.finditer(text):
            after = text[at.end() : at.end() + _LONGEST_NAME]
            for end in reversed([found.end() for found in _END_OF_NAME.finditer(after)]):
                if member := self._by_name.get(after[:end].casefold()):
                    yield MemberMention(Passage(at.start(), at.end() + end), member)
                    break

    def author_of(self, message_id: str) -> Person | None:
        serial = _serial(message_id)
        if serial is not None and message_id not in self._other_authors:
            place = bisect_left(self._serials, serial)
            if place < len(self._serials) and self._serials[place] == serial:
                return self._authors[place]
        return self._other_authors.get(message_id)


def _serial(message_id: str) -> int | None:
    return int(message_id) if _SERIAL.fullmatch(message_id) else None
