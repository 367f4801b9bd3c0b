import pytest
from sqlalchemy import select

from bot.store.retention import BATCH
from bot.store.tables import metadata
from policies.durations import DAY, HOUR, MINUTE
from tests.bot.stage import HARMLESS, HATE, INSULT, UNSURE, shown

pytestmark = [pytest.mark.usefixtures("either_store"), pytest.mark.only("telegram")]


async def stored(bot):
    async with bot.service.database.transaction() as store:
        return {
            name: (await store.connection.execute(select(table))).all()
            for name, table in metadata.tables.items()
            if name != "state"
        }


async def test_an_unreviewed_case_lapses_and_its_penalty_stands(bot, group, sara, omar):
    await bot.sees(group, sara, HATE)
    await bot.sees(group, omar, UNSURE)
    omar.reachable = True
    await bot.answers(bot.server.report(await bot.sees(group, sara, HARMLESS), omar))
    await bot.after(7 * DAY - HOUR)
    assert {case.status for case in await bot.cases(group)} == {"open"}
    told = len(bot.server.posts_to(omar))
    await bot.after(2 * HOUR)
    assert {case.status for case in await bot.cases(group)} == {"lapsed"}
    assert (await bot.strikes(group, sara), await bot.strikes(group, omar)) == (1, 0)
    assert len(bot.server.posts_to(omar)) == told + 1


async def test_evidence_expires_before_the_strike_does(stopped_bot, group, sara):
    bot = stopped_bot
    await bot.start(privacy={"keep_evidence": "2d"})
    await bot.sees(group, sara, INSULT)
    await bot.after(DAY)
    assert (await bot.cases(group))[0].evidence.text == INSULT
    await bot.after(DAY + HOUR)
    (row,) = (await stored(bot))["cases"]
    assert row.evidence is None
    assert sara.handle not in str(row)
    assert await bot.strikes(group, sara) == 1


async def test_in_the_end_nothing_names_a_member(bot, group, sara, omar):
    for number in range(BATCH + 1):
        last = bot.server.post(group, sara, f"{INSULT} {number}", mention=omar)
    await bot.answers(bot.server.report(last, omar))
    await bot.after(31 * DAY)
    assert [name for name, rows in (await stored(bot)).items() if rows] == ["groups"]


async def test_a_case_is_kept_as_long_as_its_strike(stopped_bot, group, sara):
    await stopped_bot.start(policy={"strikes": {"expire_after": "90d"}})
    await stopped_bot.sees(group, sara, INSULT)
    await stopped_bot.after(89 * DAY)
    assert await stopped_bot.strikes(group, sara) == 1
    await stopped_bot.after(2 * DAY)
    assert not await stopped_bot.cases(group)


@pytest.mark.parametrize("how", ["removed", "unlisted"])
async def test_a_groups_data_outlasts_the_bot_by_a_week(bot, server, group, sara, how):
    await bot.sees(group, sara, HATE)
    if how == "removed":
        server.remove_bot(group)
    else:
        await bot.restart(allowed_groups=["-1"])
    await bot.after(6 * DAY)
    assert await bot.cases(group)
    await bot.after(DAY + HOUR)
    assert not any((await stored(bot)).values())


async def test_coming_back_in_time_keeps_everything(bot, server, group, sara):
    await bot.sees(group, sara, INSULT)
    await bot.restart(allowed_groups=["-1"])
    await bot.restart(allowed_groups=[group.id])
    server.remove_bot(group)
    await bot.after(6 * DAY)
    server.add_bot(group)
    await bot.after(8 * DAY)
    assert await bot.strikes(group, sara) == 1


@pytest.mark.only("telegram", "discord")
async def test_admins_hear_of_a_long_absence_once(bot, server, clock, owner):
    unwatched = server.group()
    server.add_bot(unwatched)
    await bot.settle()
    for absence in (10 * MINUTE, 3 * HOUR, MINUTE):
        await bot.stop()
        clock.advance(absence)
        await bot.start()
    for posts in (server.posts_to(owner), server.posts_in(unwatched)):
        assert shown(*posts).count("offline for") == shown(*posts).count("for 3 hours") == 1
