"""Cases, with their evidence encrypted."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Row, Select, bindparam, delete, func, insert, select, update

from bot.domain.cases import Case, Evidence, Status
from bot.store.repository import Repository
from bot.store.tables import cases, groups, reports, tasks
from policies.decision import Offence
from policies.history import DEPTH

MOST_OFFENCES = 10_000
MOST_OF_MEMBER = 2 * DEPTH  # a ledger looks no further back, but passes over void offences
MOST_COUNTED = 1_000


@dataclass(slots=True)
class Counters:
    """A group's last case number, and a revision that rises when one of its offences changes."""

    last_case: int
    revision: int

    def next_case(self) -> int:
        self.last_case += 1
        return self.last_case


@dataclass(frozen=True, slots=True)
class _OffenceOnly:
    offence: Offence


_CASE = TypeAdapter(Case)
_EVIDENCE = TypeAdapter(Evidence)
_OFFENCE = TypeAdapter(_OffenceOnly)
_NO_EVIDENCE = Evidence()

_WHOLE = select(cases.c.body, cases.c.evidence)
_BY_KEY = _WHOLE.where(cases.c.key.in_(bindparam("keys")))
_BY_NUMBER = _WHOLE.where(
    cases.c.group_id == bindparam("group"), cases.c.number.in_(bindparam("numbers"))
).order_by(cases.c.number)
_COUNTERS = (
    select(groups.c.id, groups.c.last_case, groups.c.revision)
    .where(groups.c.id.in_(bindparam("groups")))
    .order_by(groups.c.id)
    .with_for_update()
)
_SET_COUNTERS = update(groups).where(groups.c.id == bindparam("group"))
_ADD = insert(cases)
_ONE = (cases.c.group_id == bindparam("group")) & (cases.c.number == bindparam("case"))
_SAVE = update(cases).where(_ONE)
_ERASE = delete(cases).where(_ONE)


class Cases(Repository):
    """A change to an offence must raise its group's revision, so that cached ledgers reload."""

    async def counters(self, group_ids: Collection[int]) -> dict[int, Counters]:
        """Read groups' counters. Other processes cannot change their cases until this commits."""
        rows = await self._connection.execute(_COUNTERS, {"groups": list(group_ids)})
        return {group: Counters(last_case, revision) for group, last_case, revision in rows}

    async def lock(self, group: int) -> None:
        """Keep other processes from changing a group's cases until this commits."""
        await self.counters([group])

    async def advance(self, counters: dict[int, Counters]) -> None:
        for each in counters.values():
            each.revision += 1
        await self._connection.execute(
            _SET_COUNTERS,
            [
                {"group": group, "last_case": each.last_case, "revision": each.revision}
                for group, each in counters.items()
            ],
        )

    async def next_number(self, group: int) -> int:
        counters = await self.counters([group])
        number = counters[group].next_case()
        await self.advance(counters)
        return number

    async def add(self, new: Sequence[Case]) -> None:
        if new:
            rows = [{"group_id": c.group, "number": c.number, **self._row(c)} for c in new]
            await self._connection.execute(_ADD, rows)

    async def save(self, changed: Sequence[Case]) -> None:
        """Write cases back. Use `revise` for one whose offence has changed."""
        if changed:
            rows = [{"group": c.group, "case": c.number, **self._row(c)} for c in changed]
            await self._connection.execute(_SAVE, rows)

    async def revise(self, changed: Sequence[Case]) -> None:
        if changed:
            await self.advance(await self.counters({case.group for case in changed}))
            await self.save(changed)

    async def get(self, group: int, number: int) -> Case | None:
        return next(iter(await self.numbered(group, [number])), None)

    async def numbered(self, group: int, numbers: Collection[int | None]) -> list[Case]:
        return await self._load(_BY_NUMBER, {"group": group, "numbers": list(numbers)})

    async def by_key(self, keys: Collection[str]) -> dict[tuple[int, str], Case]:
        found = await self._load(_BY_KEY, {"keys": list(keys)})
        return {(case.group, case.offence.key): case for case in found}

    async def offences(self, group: int, since: float, *, live: bool) -> list[Offence]:
        """Return a group's offences in order. If there are too many, strikes are kept first."""
        query = _offences(group, since, live).order_by(cases.c.strike.desc(), cases.c.time.desc())
        return _in_order(await self._connection.execute(query.limit(MOST_OFFENCES)))

    async def offences_involving(
        self, members: Collection[str], group: int, since: float, *, live: bool
    ) -> list[Offence]:
        """Return in order the latest offences by or at some members, and their latest strikes."""
        latest = _offences(group, since, live).order_by(cases.c.time.desc()).limit(MOST_OF_MEMBER)
        rows: set[Row[int, str]] = set()
        for member in members:
            theirs = cases.c.author == member
            for wanted in (theirs, theirs & cases.c.strike, cases.c.target == member):
                rows.update(await self._connection.execute(latest.where(wanted)))
        return _in_order(rows)

    async def noted_since(self, moment: float) -> list[tuple[int, Offence]]:
        """Return the latest offences of any group that have drawn nothing, each with its group."""
        rows = await self._connection.execute(
            select(cases.c.group_id, cases.c.body)
            .where(cases.c.status == Status.NOTED, cases.c.time >= moment)
            .order_by(cases.c.time.desc())
            .limit(MOST_OFFENCES)
        )
        return [(group, _OFFENCE.validate_json(body).offence) for group, body in rows]

    async def of_member(
        self, member: str, group: int | None = None, limit: int | None = 200
    ) -> list[Case]:
        """Return a member's cases, the latest first, from one group or from all of them."""
        query = _WHOLE.where(cases.c.author == member)
        if group is not None:
            query = query.where(cases.c.group_id == group)
        return await self._load(query.order_by(cases.c.time.desc()).limit(limit))

    async def member_by_handle(self, group: int, handle: str) -> Case | None:
        wanted = self._cipher.handle_id(handle)
        query = _WHOLE.where(cases.c.group_id == group, cases.c.handle_id == wanted)
        return next(iter(await self._load(query.order_by(cases.c.number.desc()).limit(1))), None)

    async def groups_involving(self, member: str) -> set[int]:
        involved = (cases.c.author == member) | (cases.c.target == member)
        query = select(cases.c.group_id).where(involved).distinct()
        return set(await self._connection.scalars(query))

    async def aimed_at(self, group: int, target: str, since: float, until: float) -> list[Case]:
        query = _WHOLE.where(
            cases.c.group_id == group, cases.c.time.between(since, until), cases.c.target == target
        )
        return await self._load(query.order_by(cases.c.time.desc()).limit(50))

    async def latest(self, group: int, limit: int, skip: int = 0) -> list[Case]:
        query = _WHOLE.where(cases.c.group_id == group, cases.c.status != Status.NOTED)
        return await self._load(query.order_by(cases.c.number.desc()).limit(limit).offset(skip))

    async def queue(self, group: int, limit: int | None, skip: int = 0) -> list[Case]:
        """Return the cases that wait for a moderator, the worst first."""
        order = (cases.c.priority.desc(), cases.c.number.desc())
        query = _WHOLE.where(_waiting(group)).order_by(*order)
        return await self._load(query.limit(limit).offset(skip))

    async def queue_length(self, group: int) -> int:
        waiting = select(cases.c.number).where(_waiting(group)).limit(MOST_COUNTED).subquery()
        return await self._connection.scalar(select(func.count()).select_from(waiting)) or 0

    async def waiting_since(self, moment: float, limit: int) -> list[Case]:
        """Return cases of any group that have been in the queue since before a moment."""
        query = _WHOLE.where(cases.c.status == Status.OPEN, cases.c.opened_at < moment)
        return await self._load(query.limit(limit).with_for_update(skip_locked=True))

    async def with_evidence_since(self, moment: float, limit: int) -> list[Case]:
        """Return cases of any group that were opened before a moment and still have evidence."""
        query = _WHOLE.where(cases.c.evidence.is_not(None), cases.c.opened_at < moment)
        return await self._load(query.limit(limit).with_for_update(skip_locked=True))

    async def naming(self, ids: Collection[str]) -> list[Case]:
        """Return the cases of any group that are aimed at one of these ids."""
        return await self._load(_WHOLE.where(cases.c.target.in_(ids)))

    async def dismissed_with_evidence(self, group: int, limit: int) -> list[Case]:
        query = _WHOLE.where(
            cases.c.status == Status.DISMISSED,
            cases.c.group_id == group,
            cases.c.evidence.is_not(None),
        )
        return await self._load(query.order_by(cases.c.number.desc()).limit(limit))

    async def erase(self, erased: Sequence[Case]) -> None:
        if erased:
            await self.advance(await self.counters({case.group for case in erased}))
            await self._connection.execute(
                _ERASE, [{"group": case.group, "case": case.number} for case in erased]
            )

    async def settled_before(
        self, moment: float, group_ids: Collection[int], limit: int
    ) -> list[Case]:
        query = _WHOLE.where(
            cases.c.group_id.in_(group_ids),
            cases.c.time < moment,
            cases.c.opened_at < moment,
            cases.c.status != Status.OPEN,
        )
        return await self._load(query.limit(limit))

    async def move(self, source: int, destination: int) -> None:
        """Give one group's cases to another, numbered after its own."""
        moved = await self._load(_WHOLE.where(cases.c.group_id == source))
        counters = await self.counters([source, destination])
        offset = counters[destination].last_case
        counters[destination].last_case += counters[source].last_case
        await self.advance(counters)
        await self.add([replace(c, group=destination, number=c.number + offset) for c in moved])
        for table in (tasks, reports):
            await self._connection.execute(
                update(table)
                .where(table.c.group_id == source, table.c.case.is_not(None))
                .values(group_id=destination, case=table.c.case + offset)
            )

    async def _load(self, query: Select[Any, Any], values: Any = None) -> list[Case]:
        return [self._case(*row) for row in await self._connection.execute(query, values)]

    def _case(self, body: str, sealed: bytes | None) -> Case:
        case = _CASE.validate_json(body)
        evidence = self._cipher.read(sealed)
        return replace(case, evidence=_EVIDENCE.validate_json(evidence)) if evidence else case

    def _with_storable_target(self, case: Case) -> Case:
        target = case.offence.target
        if target is None or (storable := self._cipher.storable_id(target)) == target:
            return case
        return replace(case, offence=replace(case.offence, target=storable))

    def _row(self, case: Case) -> dict[str, Any]:
        case = self._with_storable_target(case)
        offence, evidence, handle = case.offence, case.evidence, case.evidence.author_handle
        sealed = self._cipher.encrypt(_EVIDENCE.dump_json(evidence))
        return {
            "key": offence.key,
            "author": offence.author,
            "handle_id": self._cipher.handle_id(handle) if handle else "",
            "target": offence.target,
            "time": offence.time,
            "opened_at": case.opened_at,
            "live": case.live,
            "strike": offence.strike and not offence.void,
            "status": case.status,
            "priority": case.priority,
            "body": _CASE.dump_json(case, exclude={"evidence"}).decode(),
            # Null only when there is nothing left to expire.
            "evidence": sealed if evidence != _NO_EVIDENCE else None,
        }


def _offences(group: int, since: float, live: bool) -> Select[int, str]:
    return select(cases.c.number, cases.c.body).where(
        cases.c.group_id == group, cases.c.time >= since, cases.c.live == live
    )


def _in_order(rows: Iterable[Row[int, str]]) -> list[Offence]:
    return [_OFFENCE.validate_json(body).offence for _, body in sorted(rows)]


def _waiting(group: int) -> ColumnElement[bool]:
    return (cases.c.status == Status.OPEN) & (cases.c.group_id == group)
