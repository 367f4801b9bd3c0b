"""The tasks that one call to a platform carries out."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field

from bot.casework.context import PlatformContext
from bot.domain.cases import Case
from bot.domain.groups import Group
from bot.domain.tasks import Task
from bot.platforms.base import Platform
from bot.store.database import Transaction

Write = Callable[[Transaction], Awaitable[object]]


@dataclass(slots=True)
class TaskBatch:
    """Tasks of one kind that are carried out together."""

    context: PlatformContext
    group: Group
    tasks: Sequence[Task]
    reached: set[str]  # who got its post on an earlier attempt
    writes: list[Write] = field(default_factory=list)  # stored as the tasks are finished

    @property
    def task(self) -> Task:
        return self.tasks[0]

    @property
    def platform(self) -> Platform:
        return self.context.platform

    def then(self, *tasks: Task) -> None:
        self.writes.append(lambda store: store.tasks.add(*tasks))

    async def cases(self) -> list[Case]:
        numbers = {task.case for task in self.tasks}
        return await self.context.database.transact(
            lambda store: store.cases.numbered(self.group.id, numbers)
        )
