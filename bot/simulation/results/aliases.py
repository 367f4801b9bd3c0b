"""Replacing members' names, so that results can be shared."""

import re
from collections.abc import Iterable
from dataclasses import replace

from bot.simulation.exports.entry import Chat, ExportEntry
from bot.simulation.replay.replayer import FlaggedMessage
from bot.text.catalogues import Catalogue
from classifiers.tables.columns import fold
from policies.message import Person

_WORD = re.compile(r"@\w+(?:\.\w+)*|[\w\u064b-\u0652]+")
_CLITICS = ("", "يا", "و", "ل", "ب", "ف", "ع", "ويا", "ول")
_SHORTEST_NAME = 3
# Parts of many names, which give nobody away and are common words besides.
_COMMON = frozenset(map(fold, ("عبد", "الله", "أبو", "ابن", "بنت", "الدين", "the")))


class Aliases:
    """Numbers members and chats in order of appearance, wherever their names are written."""

    def __init__(self, entries: Iterable[ExportEntry], catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._people: dict[str, Person] = {}
        self._chats: dict[Chat, Chat] = {}
        self._by_word: dict[str, str] = {}
        self._learned: set[Person] = set()  # a member can go by several names
        for entry in entries:  # beforehand, since a member may be named before they first write
            self._person(entry.author)
            for mention in entry.mentions or ():
                if mention.member:
                    self._person(mention.member)

    def chat(self, chat: Chat) -> Chat:
        if chat not in self._chats:
            number = len(self._chats) + 1
            self._chats[chat] = Chat(
                str(number), self._catalogue("report.alias.chat", number=number)
            )
        return self._chats[chat]

    def apply(self, flagged: FlaggedMessage) -> FlaggedMessage:
        return replace(
            flagged,
            entry=self._entry(flagged.entry),
            target=flagged.target and self._person(flagged.target),
            before=flagged.before and self._entry(flagged.before),
        )

    def _entry(self, entry: ExportEntry) -> ExportEntry:
        text = _WORD.sub(self._word, entry.text)
        return replace(
            entry, chat=self.chat(entry.chat), author=self._person(entry.author), text=text
        )

    def _person(self, person: Person) -> Person:
        if not person.id:
            return person
        if person.id not in self._people:
            number = len(self._people) + 1
            name = self._catalogue("report.alias.member", number=number)
            self._people[person.id] = Person(f"member{number}", name)
        alias = self._people[person.id]
        if person not in self._learned:
            self._learned.add(person)
            for word in map(fold, _WORD.findall(f"{person.name} {person.handle}")):
                if len(word) >= _SHORTEST_NAME and word not in _COMMON:
                    self._by_word.setdefault(word, alias.name)
        return alias

    def _word(self, found: re.Match[str]) -> str:
        word = fold(found[0])
        for clitic in _CLITICS:
            if word.startswith(clitic) and (alias := self._by_word.get(word[len(clitic) :])):
                return f"{clitic}[{alias}]"
        return "@…" if found[0].startswith("@") else found[0]
