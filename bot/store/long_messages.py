"""Long messages that have been acknowledged, kept encrypted until they are judged."""

import json
from collections.abc import Sequence

from pydantic import TypeAdapter
from sqlalchemy import delete, insert, select

from bot import clock
from bot.store.repository import Repository
from bot.store.tables import long_messages
from policies.message import Message

_MESSAGE = TypeAdapter(Message)


class LongMessages(Repository):
    """Each chat's are taken in the order that they were added."""

    async def add(self, platform: str, messages: Sequence[Message]) -> None:
        now = clock.now()
        rows = [
            {"platform": platform, "chat": each.chat, "time": now, "body": self._sealed(each)}
            for each in messages
        ]
        await self._connection.execute(insert(long_messages), rows)

    async def chats(self, platform: str) -> list[str]:
        query = select(long_messages.c.chat).where(long_messages.c.platform == platform)
        return list(await self._connection.scalars(query.distinct()))

    async def oldest(self, platform: str, chat: str) -> tuple[int, Message | None] | None:
        """Return the id of a chat's oldest row, and its message unless that cannot be decrypted."""
        rows = await self._connection.execute(
            select(long_messages.c.id, long_messages.c.body)
            .where(long_messages.c.platform == platform, long_messages.c.chat == chat)
            .order_by(long_messages.c.id)
            .limit(1)
        )
        if (row := rows.first()) is None:
            return None
        body = self._cipher.read(row.body)
        return row.id, _MESSAGE.validate_python(json.loads(body)) if body else None

    async def remove(self, row: int) -> None:
        await self._connection.execute(delete(long_messages).where(long_messages.c.id == row))

    def _sealed(self, message: Message) -> bytes:
        # Pydantic's own JSON refuses half a surrogate pair, which would let a message escape.
        written = json.dumps(_MESSAGE.dump_python(message), ensure_ascii=False)
        return self._cipher.encrypt(written.encode(errors="surrogatepass"))
