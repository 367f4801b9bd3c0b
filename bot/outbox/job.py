"""One round of a lane's work."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field

from bot.cases import Case
from bot.core import Core
from bot.groups import Group
from bot.platforms.base import Platform
from bot.store.database import Transaction
from bot.tasks import Task

Write = Callable[[Transaction], Awaitable[object]]


@dataclass(slots=True)
class Job:
    """Tasks of one kind that are carried out together."""

    core: Core
    group: Group
    tasks: Sequence[Task]
    reached: set[str]  # who got its post on an earlier attempt
    writes: list[Write] = field(default_factory=list)  # stored as the tasks are finished

    @property
    def task(self) -> Task:
        return self.tasks[0]

    @property
    def platform(self) -> Platform:
        return self.core.platform

    def then(self, *tasks: Task) -> None:
        self.writes.append(lambda store: store.tasks.add(*tasks))

    async def cases(self) -> list[Case]:
        numbers = {task.case for task in self.tasks}
        return await self.core.database.insist(
            lambda store: store.cases.numbered(self.group.id, numbers)
        )
