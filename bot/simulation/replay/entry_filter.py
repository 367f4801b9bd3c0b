"""From an export's entries to the messages that the live bot would have judged."""

from collections import Counter, OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from math import inf
from typing import NamedTuple

from bot.simulation.exports.entry import Chat, ExportEntry, Skip, name_key
from bot.simulation.replay.targets import TargetResolver
from classifiers.batches import batches
from policies.file_names import file_words
from policies.message import MemberMention, Message, Parent, Person

_BATCH_CHARACTERS = 1_000_000
# A reply to an older entry still has its target, but a quote of it cannot be checked.
_QUOTABLE_ENTRIES = 20_000
_LONGEST_QUOTABLE = 4_096  # neither platform takes more characters


class AdmittedEntry(NamedTuple):
    """A message to judge, its entry, and the last entry with any text before it."""

    message: Message
    entry: ExportEntry
    before: ExportEntry | None


class EntryFilter:
    """Makes messages of entries, and counts those that the bot would not screen."""

    def __init__(self, admins: Sequence[str] = (), only_chat: str | None = None) -> None:
        self.messages = 0
        self.alone = 0
        self.skipped: Counter[Skip] = Counter()
        self.resolvers: dict[Chat, TargetResolver] = {}
        self.other_chats: dict[Chat, None] = {}
        self.first, self.last = inf, -inf  # on the exporter's clock
        self._admins = {name_key(admin): admin for admin in admins}
        self._admins_seen: set[str] = set()
        self._is_admin: dict[str, bool] = {}
        self._only_chat = only_chat and name_key(only_chat)
        self._latest: dict[Chat, ExportEntry] = {}
        self._quotable: OrderedDict[tuple[Chat, str], ExportEntry] = OrderedDict()

    @property
    def members(self) -> int:
        return len({member for resolver in self.resolvers.values() for member in resolver.members})

    @property
    def unknown_admins(self) -> list[str]:
        return [admin for key, admin in self._admins.items() if key not in self._admins_seen]

    def batches(self, entries: Iterable[ExportEntry]) -> Iterator[list[AdmittedEntry]]:
        admitted = filter(None, map(self._admit, entries))
        return batches(admitted, _BATCH_CHARACTERS, length=lambda each: len(each.entry.text))

    def _admit(self, entry: ExportEntry) -> AdmittedEntry | None:
        chat = entry.chat
        if self._only_chat and self._only_chat not in map(name_key, chat):
            self.skipped[Skip.OTHER_CHAT] += 1
            self.other_chats[chat] = None
            return None
        resolver = self.resolvers.get(chat) or self.resolvers.setdefault(chat, TargetResolver())
        mentions, parent = resolver.mentions_in(entry), self._parent(entry, resolver)
        resolver.add(entry)
        self._keep_for_quotes(entry)
        before = self._latest.get(chat)
        if not (entry.text.strip() or file_words(entry.attachments)):
            entry.skip = entry.skip or Skip.EMPTY
        elif not entry.skip:
            self._latest[chat] = entry
            if self._admins and self._names_admin(entry.author):
                entry.skip = Skip.ADMIN
        if entry.skip:
            self.skipped[entry.skip] += 1
            if entry.skip is not Skip.ADMIN:  # an admin is not judged, but is part of the talk
                return None
        else:
            self.messages += 1
            self.alone += entry.alone
        return AdmittedEntry(self._message(entry, mentions, parent), entry, before)

    def _keep_for_quotes(self, entry: ExportEntry) -> None:
        if len(entry.text) <= _LONGEST_QUOTABLE:
            self._quotable[entry.chat, entry.id] = entry
            if len(self._quotable) > _QUOTABLE_ENTRIES:
                self._quotable.popitem(last=False)

    def _message(
        self, entry: ExportEntry, mentions: tuple[MemberMention, ...], parent: Parent | None
    ) -> Message:
        time = 0.0
        if entry.moment:
            time, wall = entry.moment
            self.first, self.last = min(self.first, wall), max(self.last, wall)
        return Message(
            entry.chat.id,
            entry.channel,
            _message_id(entry),
            entry.author,
            time,
            entry.text,
            mentions,
            entry.quotes,
            parent,
            entry.attachments,
            forwarded=entry.forwarded,
            exempt=entry.skip is Skip.ADMIN,
            original=not entry.alone,
            form=entry.form,
        )

    def _parent(self, entry: ExportEntry, resolver: TargetResolver) -> Parent | None:
        if not entry.reply_to:
            return None
        author = resolver.author_of(entry.reply_to)
        if parent := self._quotable.get((entry.chat, entry.reply_to)):
            return Parent(_message_id(parent), author, parent.text, parent.quotes)
        return Parent(entry.reply_to, author)

    def _names_admin(self, author: Person) -> bool:
        if author.id not in self._is_admin:
            names = (author.id, author.id.removeprefix("user"), author.name, author.handle)
            found = self._admins.keys() & {name_key(name) for name in names if name}
            self._admins_seen |= found
            self._is_admin[author.id] = bool(found)
        return self._is_admin[author.id]


def _message_id(entry: ExportEntry) -> str:
    return f"row {entry.row}" if entry.row else entry.id
