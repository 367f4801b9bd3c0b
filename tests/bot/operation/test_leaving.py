"""The bot is removed from a group, and perhaps added again."""

from contextlib import contextmanager

import pytest

from policies.durations import DAY, HOUR, MINUTE
from tests.bot.stage import HATE, INSULT, THREAT, shown

pytestmark = pytest.mark.usefixtures("either_store")


async def group_ids(bot):
    async with bot.service.database.transaction() as store:
        return await store.groups.ids()


@pytest.mark.parametrize("away_for", [MINUTE, HOUR])
@pytest.mark.parametrize("how", ["removed", "unlisted"])
async def test_a_reminder_waits_for_the_bot_to_return(
    bot, server, group, sara, owner, how, away_for
):
    await bot.sees(group, sara, THREAT)
    if how == "removed":
        server.remove_bot(group)
    else:
        await bot.restart(allowed_groups=["-1"])
    await bot.after(away_for)
    async with bot.service.database.transaction() as store:
        assert await store.tasks.backlog(float("inf")) == 0
    assert "Nobody has handled" not in shown(*server.posts_to(owner))
    if how == "removed":
        server.add_bot(group)
    else:
        await bot.restart(allowed_groups=[])
    await bot.after(15 * MINUTE)
    assert shown(*server.posts_to(owner)).count("Nobody has handled") == 1


async def test_so_does_a_deletion(bot, server, group, sara):
    server.faults.script("delete", "error", times=100)
    message = await bot.sees(group, sara, INSULT)
    server.remove_bot(group)
    await bot.settle()
    server.faults.clear()
    server.add_bot(group)
    await bot.after(10 * MINUTE)
    assert message.deleted


async def test_a_group_that_removed_the_bot_while_it_was_down_is_erased(
    bot, server, clock, group, sara
):
    staying = server.group()
    server.add_bot(staying)
    await bot.sees(group, sara, HATE)
    await bot.stop()
    server.remove_bot(group)
    clock.advance(2 * DAY)  # Telegram has dropped the news by now
    await bot.start()
    await bot.after(6 * DAY)
    assert len(await group_ids(bot)) == 2
    await bot.after(DAY + HOUR)
    assert len(await group_ids(bot)) == 1
    assert (await bot.sees(staying, server.join(staying, "Lina"), INSULT)).deleted


@pytest.mark.only("telegram")
async def test_a_group_that_moved_meanwhile_is_followed(bot, server, clock):
    group = server.group(basic=True)
    server.add_bot(group)
    sara = server.join(group, "Sara")
    await bot.sees(group, sara, INSULT)
    await bot.stop()
    server.migrate(group)
    clock.advance(2 * DAY)
    await bot.start()
    await bot.after(8 * DAY)
    assert await bot.strikes(group, sara) == 1


@contextmanager
def unannounced(server):
    """Hold back the news of what happens inside, and give a function that sends it."""
    feed, name = (
        (server.updates, "add") if server.platform == "telegram" else (server.gateway, "dispatch")
    )
    news = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(feed, name, lambda *event: news.append(event))
        yield lambda: [getattr(feed, name)(*event) for event in news]


async def test_what_falls_due_before_the_news_of_a_removal_waits_too(
    bot, server, group, sara, omar, owner
):
    lina = server.join(group, "Lina")
    await bot.sees(group, sara, THREAT)
    await bot.command(group, owner, "ban", member=omar, duration="10m")
    server.faults.script("delete", "error", times=100)
    insult = await bot.sees(group, lina, INSULT)
    with unannounced(server) as announce:
        server.remove_bot(group)
    server.faults.clear()
    await bot.after(20 * MINUTE)
    announce()
    await bot.settle()
    assert group.banned(omar)

    server.add_bot(group)
    await bot.after(10 * MINUTE)
    assert shown(*server.posts_to(owner)).count("Nobody has handled") == 1
    assert not group.banned(omar)
    assert insult.deleted
    assert not (await bot.sees(group, owner, INSULT)).deleted


@pytest.mark.only("telegram")
async def test_what_a_moved_group_did_before_the_news_is_kept(bot, server):
    group = server.group(basic=True)
    server.add_bot(group)
    sara, owner = server.join(group, "Sara"), group.owner
    owner.reachable = True
    await bot.sees(group, sara, HATE)
    with unannounced(server) as announce:
        server.migrate(group)
    await bot.command(group, owner, "alerts")
    await bot.sees(group, sara, THREAT)
    announce()
    await bot.after(20 * MINUTE)
    assert [case.number for case in await bot.cases(group)] == [1, 2]
    assert shown(*server.posts_to(owner)).count("Nobody has handled") == 1
