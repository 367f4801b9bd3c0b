"""/health and /metrics. Neither names a group or a member."""

import asyncio
import time
from collections.abc import AsyncIterator, Collection, Iterator
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from bot import clock
from bot.config import MonitoringConfig
from bot.platforms.listening import listening
from bot.runtime.runner import PlatformRunner
from bot.store.database import Database
from bot.store.errors import UnavailableError
from policies.decision import Action

ANSWER_SECONDS = 3
RECOVERY_SECONDS = 15  # longer than the wait between two tries at the database
STUCK_ATTEMPTS = 10  # over about three minutes


class Work(NamedTuple):
    """What waits in the whole database."""

    backlog: int  # tasks that are due or being retried
    stuck: int  # sanctions that keep failing
    overflow: int  # messages that have yet to be judged


class Snapshot(Collector):
    """The bot's health problems and metrics at one moment."""

    def __init__(
        self, database: Database, runners: Collection[PlatformRunner], work: Work | None
    ) -> None:
        """`work` is None if the database did not answer."""
        self._runners, self._work = runners, work
        self.problems = [
            f"{runner.context.platform.name}: {runner.problem}"
            for runner in runners
            if runner.problem
        ]
        if work is None or time.monotonic() - database.failed_at < RECOVERY_SECONDS:
            self.problems.append("database: locked, full or unreachable")
        if work and work.stuck:
            self.problems.append(f"outbox: {work.stuck} sanctions keep failing")
        if skew := clock.describe_skew():
            self.problems.append(f"clock: {skew}")

    def collect(self) -> Iterator[Metric]:
        yield from ProcessCollector(registry=None).collect()
        yield GaugeMetricFamily("rifq_healthy", "1 if /health is good", int(not self.problems))
        if work := self._work:
            yield GaugeMetricFamily("rifq_backlog", "Tasks due or being retried", work.backlog)
            yield GaugeMetricFamily("rifq_overflow", "Messages waiting to be judged", work.overflow)
        labels = ["platform"]
        active = GaugeMetricFamily("rifq_active", "0 on a standby", labels=labels)
        groups = GaugeMetricFamily("rifq_groups", "Groups served", labels=labels)
        messages = CounterMetricFamily("rifq_messages", "Messages judged", labels=labels)
        faults = CounterMetricFamily("rifq_faults", "Events skipped by an error", labels=labels)
        actions = CounterMetricFamily("rifq_actions", "Actions decided", labels=[*labels, "action"])
        for runner in self._runners:
            context, counts = runner.context, runner.intake.counts
            name = context.platform.name
            active.add_metric([name], runner.active)
            groups.add_metric([name], sum(map(context.serves, context.groups)))
            messages.add_metric([name], counts["messages"])
            faults.add_metric([name], counts["faults"])
            for action in Action:
                actions.add_metric([name, action], counts[action])
        yield from (active, groups, messages, faults, actions)


@asynccontextmanager
async def monitored(
    config: MonitoringConfig, database: Database, runners: Collection[PlatformRunner]
) -> AsyncIterator[None]:
    async def count_work() -> Work | None:
        with suppress(UnavailableError):
            async with database.transaction() as store:
                return Work(
                    backlog=await store.tasks.backlog(clock.now()),
                    stuck=await store.tasks.stuck(STUCK_ATTEMPTS),
                    overflow=await store.overflow.count(),
                )
        return None

    counting: asyncio.Task[Work | None] | None = None

    async def look() -> Snapshot:
        # Probes that arrive together share one query, so they cannot hold moderation up.
        nonlocal counting
        if counting is None or counting.done():
            counting = asyncio.create_task(count_work())
        done, _ = await asyncio.wait([counting], timeout=ANSWER_SECONDS)
        return Snapshot(database, runners, done.pop().result() if done else None)

    async def health(_: web.Request) -> web.Response:
        problems = (await look()).problems
        return web.Response(
            text="\n".join(problems or ["ok"]) + "\n", status=503 if problems else 200
        )

    async def metrics(_: web.Request) -> web.Response:
        body = generate_latest(await look())
        return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_LATEST})

    routes = [web.get("/health", health), web.get("/metrics", metrics)]
    async with listening(routes, config.host, config.port, setting="monitoring.port"):
        yield
