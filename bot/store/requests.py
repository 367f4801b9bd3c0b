"""The inbox: commands and presses, kept encrypted until they have been answered."""

import secrets
from dataclasses import replace

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, delete, select, update

from bot import clock
from bot.domain.requests import Request, Stage
from bot.store.repository import Repository
from bot.store.tables import requests

PARKED_SECONDS = 900

_REQUEST = TypeAdapter(Request)


def awaited_from(member: str) -> str:
    """Return the name of the parked request that a member's next private message completes."""
    return f"awaited:{member}"


class Requests(Repository):
    """Each request is added once and takes effect once, however often it is delivered."""

    async def add(self, platform: str, request: Request, *, parked: bool = False) -> bool:
        """Store a request, and return False if it was stored before."""
        added = await self._connection.execute(
            self._insert(requests).on_conflict_do_nothing().returning(requests.c.id),
            {
                "platform": platform,
                "id": request.id,
                "time": clock.now(),
                "parked": parked,
                "body": self._cipher.encrypt(_REQUEST.dump_json(request)),
            },
        )
        return added.first() is not None

    async def advance(self, platform: str, request_id: str, stage: Stage) -> bool:
        """Move a new request to its last stage, and return False if it is no longer new."""
        is_new = _unfinished(platform) & (requests.c.stage == Stage.NEW)
        advanced = await self._connection.execute(
            update(requests).where(is_new, requests.c.id == request_id).values(stage=stage)
        )
        return advanced.rowcount > 0

    async def finish(self, platform: str, request_id: str) -> bool:
        """Forget all but a request's id, and return False if that was done before."""
        finished = await self._connection.execute(
            update(requests)
            .where(_unfinished(platform), requests.c.id == request_id)
            .values(body=None)
        )
        return finished.rowcount > 0

    async def unanswered(self, platform: str, stage: Stage) -> list[Request]:
        return await self._load(
            _unfinished(platform) & ~requests.c.parked & (requests.c.stage == stage)
        )

    async def park(self, platform: str, request: Request) -> str:
        """Set a request aside until a button resumes it, and return the name that it is under."""
        name = secrets.token_hex(8)
        await self.add(platform, replace(request, id=name), parked=True)
        return name

    async def await_text(self, platform: str, member: str, request: Request) -> None:
        """Set a request aside for a member's next private message, in place of any other."""
        name = awaited_from(member)
        await self._connection.execute(
            delete(requests).where(requests.c.platform == platform, requests.c.id == name)
        )
        await self.add(platform, replace(request, id=name), parked=True)

    async def parked(self, platform: str, name: str) -> Request | None:
        fresh = requests.c.parked & (requests.c.time > clock.now() - PARKED_SECONDS)
        found = await self._load(_unfinished(platform) & fresh & (requests.c.id == name))
        return next(iter(found), None)

    async def _load(self, condition: ColumnElement[bool]) -> list[Request]:
        query = select(requests.c.body).where(condition).order_by(requests.c.time)
        bodies = map(self._cipher.read, await self._connection.scalars(query))
        return [_REQUEST.validate_json(body) for body in bodies if body]


def _unfinished(platform: str) -> ColumnElement[bool]:
    return (requests.c.platform == platform) & requests.c.body.is_not(None)
