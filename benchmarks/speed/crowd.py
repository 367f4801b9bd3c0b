"""Members who play a chat's turns on a local server."""

from collections.abc import Iterable, Iterator

from benchmarks.speed.traffic import Turn, chat
from tests.servers.base import Server
from tests.servers.world import Message

GROUPS, MEMBERS = 10, 300
INSULT = "يا كلب يا حقير يا ابن الكلب"  # one that both bots delete
_FIRST_NAMES = (
    "أحمد", "سارة", "خالد", "ليلى", "يوسف", "مريم", "عمر", "نور", "حسن", "هدى",
    "طارق", "سلمى", "ماجد", "ريم", "وليد", "Amine", "Lina", "Karim", "Dina", "Samir",
)  # fmt: skip


def name_of(member: int) -> str:
    return f"{_FIRST_NAMES[member % len(_FIRST_NAMES)]} {member}"


class Crowd:
    """Groups full of members on a server."""

    def __init__(self, server: Server, groups: int = GROUPS, members: int = MEMBERS) -> None:
        self._server = server
        self._groups = [server.group() for _ in range(groups)]
        self._members = [
            [server.join(group, name_of(number)) for number in range(members)]
            for group in self._groups
        ]
        self._sent: dict[int, Message] = {}
        for group in self._groups:
            server.add_bot(group)

    def turns(self, texts: Iterable[str]) -> Iterator[Turn]:
        return chat(texts, len(self._groups), len(self._members[0]))

    def play(self, turn: Turn) -> Message:
        members = self._members[turn.group]
        parent = self._sent.get(turn.parent)
        if turn.is_reaction:
            return self._server.react(parent, members[turn.member], turn.text)
        self._sent[turn.number] = self._server.post(
            self._groups[turn.group],
            members[turn.member],
            turn.text,
            reply_to=parent,
            mention=None if turn.mention is None else members[turn.mention],
        )
        return self._sent[turn.number]

    def insult(self, group: int) -> Message:
        """Have one newcomer insult another, so that nothing said before can excuse it."""
        where = self._groups[group]
        author, target = (self._server.join(where, name) for name in ("Author", "Target"))
        return self._server.post(where, author, INSULT, mention=target)

    async def catch_up(self) -> None:
        """Return once the bot has got through everything: its last deletion is in each group."""
        last = [self.insult(group) for group in range(len(self._groups))]
        await self._server.until(lambda: all(message.deleted for message in last), seconds=300)
