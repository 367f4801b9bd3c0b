"""Messages that have been acknowledged, kept encrypted until they are judged."""

import json
from collections.abc import Collection, Sequence

from pydantic import TypeAdapter
from sqlalchemy import delete, func, insert, select

from bot import clock
from bot.store.repository import Repository
from bot.store.tables import overflow
from policies.message import Message

_MESSAGE = TypeAdapter(Message)


class Overflow(Repository):
    """Each chat's are taken in the order that they were added."""

    async def add(self, platform: str, messages: Sequence[Message]) -> None:
        now = clock.now()
        rows = [
            {"platform": platform, "chat": each.chat, "time": now, "body": self._sealed(each)}
            for each in messages
        ]
        await self._connection.execute(insert(overflow), rows)

    async def chats(self, platform: str) -> list[str]:
        query = select(overflow.c.chat).where(overflow.c.platform == platform)
        return list(await self._connection.scalars(query.distinct()))

    async def count(self) -> int:
        return await self._connection.scalar(select(func.count()).select_from(overflow)) or 0

    async def oldest(
        self, platform: str, chat: str, most: int, characters: int, *, after: int = 0
    ) -> dict[int, Message | None]:
        """Return a chat's oldest messages by row, until they reach a number or a total length.

        Rows up to `after` are left out. A message that cannot be read is None.
        """
        rows = await self._connection.execute(
            select(overflow.c.id, overflow.c.body)
            .where(overflow.c.platform == platform, overflow.c.chat == chat, overflow.c.id > after)
            .order_by(overflow.c.id)
            .limit(most)
        )
        oldest: dict[int, Message | None] = {}
        for row, sealed in rows:
            oldest[row] = message = self._unsealed(sealed)
            characters -= len(message.text) if message else 0
            if characters <= 0:
                break
        return oldest

    async def remove(self, rows: Collection[int]) -> None:
        await self._connection.execute(delete(overflow).where(overflow.c.id.in_(list(rows))))

    def _unsealed(self, sealed: bytes) -> Message | None:
        try:
            return _MESSAGE.validate_python(json.loads(self._cipher.read(sealed) or b""))
        except ValueError:  # it must not hold up the messages behind it
            return None

    def _sealed(self, message: Message) -> bytes:
        # Pydantic's own JSON refuses half a surrogate pair, which would let a message escape.
        written = json.dumps(_MESSAGE.dump_python(message), ensure_ascii=False)
        return self._cipher.encrypt(written.encode(errors="surrogatepass"))
