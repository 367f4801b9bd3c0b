"""Several bots on one PostgreSQL database."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from bot.config import Config
from bot.runtime.service import running
from bot.store import locks
from bot.store.postgres import connect
from policies.durations import DAY
from tests.bot.stage import INSULT


@pytest.fixture
async def another(stopped_bot, postgres, monkeypatch):
    """Start a further bot on the first one's database, and return its runner."""
    monkeypatch.setattr(locks, "CHECK_SECONDS", 0.05)
    stopped_bot.settings["database_url"] = postgres.database()
    async with AsyncExitStack() as stack:

        async def start(**settings):
            config = Config.model_validate(stopped_bot.settings | settings)
            service = await stack.enter_async_context(running(config, stopped_bot.classifier))
            (runner,) = service.runners
            runner.task = service.runners[runner]
            await stopped_bot.server.until(lambda: runner.active or not runner.problem)
            return runner

        yield start


async def test_a_standby_does_nothing_until_the_holder_goes(another, server, group, sara):
    holder, standby = await another(), await another()
    assert (standby.active, standby.problem) == (False, None)
    message = server.post(group, sara, INSULT)
    await server.until(lambda: message.deleted)
    assert not standby.intake.counts
    holder.task.cancel()
    await server.until(lambda: standby.active)
    message = server.post(group, server.join(group, "Omar"), INSULT)
    await server.until(lambda: message.deleted)


async def test_a_standby_ends_the_transaction_that_a_frozen_holder_left_open(
    another, stopped_bot, server, group, sara, monkeypatch
):
    monkeypatch.setattr(locks, "ABANDONED_SECONDS", 2)
    holder, _ = await another(), await another()
    address = stopped_bot.settings["database_url"]
    frozen, idle, at_work = [await connect(address) for _ in range(3)]
    await frozen.execute("BEGIN; LOCK TABLE cases")
    await at_work.execute("BEGIN")

    async def work():
        while not frozen.is_closed():
            await at_work.execute("SELECT pg_sleep(0.05)")

    working = asyncio.create_task(work())
    await asyncio.sleep(2)
    holder.task.cancel()
    message = server.post(group, sara, INSULT)
    await server.until(lambda: message.deleted, 25)
    await working
    assert [each.is_closed() for each in (frozen, idle, at_work)] == [True, False, False]
    await asyncio.gather(idle.close(), at_work.close())


async def test_a_bot_that_loses_its_lock_stops_acting(another, bot, server, group, sara):
    (runner,), address = bot.service.runners, bot.settings["database_url"]
    rival, admin = await connect(address), await connect(address)
    taking = asyncio.create_task(
        rival.execute(
            f"SELECT pg_advisory_lock(hashtext('rifq {runner.context.platform.duties[0]}'))"
        )
    )
    holder = "SELECT unnest(pg_blocking_pids($1))"
    while not (blocking := await admin.fetchval(holder, rival.get_server_pid())):
        pass
    await admin.execute("SELECT pg_terminate_backend($1)", blocking)
    await taking
    await server.until(lambda: not (runner.active or runner.problem or server.connected))

    message = server.post(group, sara, INSULT)
    await asyncio.sleep(0.2)
    assert not message.deleted
    await asyncio.gather(rival.close(), admin.close())
    await server.until(lambda: message.deleted)
    assert await bot.strikes(group, sara) == 1


@pytest.mark.only("discord")
async def test_shards_spread_over_processes(another, server, group):
    server.add_bot(other := server.group())
    shards = [server.settings | {"shard_count": 2, "shard_ids": [n]} for n in (0, 1, 1)]
    runners = [await another(discord=settings) for settings in shards]
    assert [runner.active for runner in runners] == [True, True, False]
    await server.until(lambda: len(server.gateway.links) == 2)
    messages = [server.post(each, server.join(each, "Sara"), INSULT) for each in (group, other)]
    await server.until(lambda: all(message.deleted for message in messages))
    assert [runner.intake.counts["delete"] for runner in runners] == [1, 1, 0]
    assert len(server.called("delete")) == 2


@pytest.mark.only("telegram")
async def test_a_restart_of_postgres_loses_nothing(another, bot, server, group, sara, postgres):
    await asyncio.to_thread(postgres.stop)
    try:
        message = server.post(group, sara, INSULT)
        await server.until(lambda: all(runner.problem for runner in bot.service.runners))
    finally:
        await asyncio.to_thread(postgres.start)
    await server.until(lambda: message.deleted, 30)
    assert await bot.strikes(group, sara) == 1


@pytest.mark.only("telegram")
async def test_a_standby_forgets_a_group_that_was_erased(another, bot, server, group):
    directory = (await another()).context.groups
    assert directory.find("telegram", group.id)
    server.remove_bot(group)
    await bot.after(8 * DAY)
    await directory.refresh()
    assert not directory.find("telegram", group.id)
