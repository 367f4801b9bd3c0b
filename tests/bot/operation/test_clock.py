import re
import sys
import time
from pathlib import Path

import pytest

import bot as package
from policies.durations import DAY, HOUR, MINUTE
from tests.bot.stage import HATE, INSULT, in_about, notices
from tests.servers.postgres import free_port
from tests.servers.process import probe

YEAR = 365 * DAY


@pytest.fixture
def host_clock(clock, monkeypatch):
    """Return a function that makes the time wrong for the bot and its libraries alone."""
    true_time, error = time.time, 0

    def told():
        caller = sys._getframe(1).f_globals["__name__"].partition(".")[0]
        return true_time() + (error if caller in ("bot", "discord", "telegram") else 0)

    def put_off_by(seconds):
        nonlocal error
        error = seconds

    monkeypatch.setattr(time, "time", told)
    return put_off_by


@pytest.mark.parametrize(
    ("error", "typed", "length"),
    [(-40, "1m", MINUTE), (-3 * HOUR, "1h", HOUR), (3 * HOUR, "1d", DAY)],
)
async def test_a_mute_lasts_as_long_as_it_says(
    stopped_bot, host_clock, group, sara, error, typed, length
):
    host_clock(error)
    await stopped_bot.start()
    await stopped_bot.command(group, group.owner, "mute", member=sara, duration=typed)
    assert group.muted_until(sara) == in_about(length)


@pytest.mark.parametrize("error", [-3 * HOUR, 3 * HOUR])
async def test_notices_pauses_and_the_ladder_follow_the_platform(
    stopped_bot, server, host_clock, group, sara, error
):
    bot = stopped_bot
    host_clock(error)
    await bot.start()
    await bot.command(group, group.owner, "pause", duration="10m")
    assert not (await bot.sees(group, sara, INSULT)).deleted
    await bot.after(11 * MINUTE)
    assert (await bot.sees(group, sara, INSULT)).deleted
    assert notices(server, group, sara)
    for _ in range(2):
        await bot.after(MINUTE)
        await bot.sees(group, sara, INSULT)
    assert group.muted_until(sara) == in_about(HOUR)


@pytest.mark.only("telegram")
async def test_a_server_that_dates_no_answer_is_followed_by_its_messages(
    stopped_bot, host_clock, group, sara, monkeypatch
):
    monkeypatch.setattr("aiohttp.web_response.rfc822_formatted_time", lambda: "")
    host_clock(-3 * HOUR)
    await stopped_bot.start()
    await stopped_bot.command(group, group.owner, "mute", member=sara, duration="1h")
    assert group.muted_until(sara) == in_about(HOUR)


@pytest.mark.usefixtures("either_store")
@pytest.mark.parametrize("when", ["running", "starting"])
async def test_a_clock_that_jumps_ahead_erases_nothing(bot, host_clock, group, sara, when):
    await bot.sees(group, sara, HATE)
    before = await bot.cases(group)
    host_clock(YEAR)
    await (bot.settle() if when == "running" else bot.restart())
    host_clock(0)
    await bot.after(11 * MINUTE)
    assert await bot.cases(group) == before


async def test_a_platform_that_is_wrong_erases_nothing_either(bot, clock, host_clock, group, sara):
    await bot.sees(group, sara, HATE)
    clock.advance(YEAR)
    host_clock(-YEAR)
    await bot.settle()
    assert (await bot.cases(group))[0].evidence.text == HATE


async def test_health_and_doctor_report_a_wrong_clock(stopped_bot, host_clock, operator):
    host_clock(-3 * HOUR)
    result = await operator("doctor")
    assert result.error.endswith("clock")
    assert "180 minutes slow" in result.out
    await stopped_bot.start(monitoring={"port": (port := free_port())})
    assert await probe(port, "health") == (503, "clock: this machine's clock is 180 minutes slow\n")
    host_clock(0)
    assert await probe(port, "health") == (200, "ok\n")
    assert not (await operator("doctor")).error


def test_only_one_module_reads_the_hosts_clock():
    reading = re.compile(r"\btime\.time\b|datetime\.now\(|utcnow\(")
    service = (file for file in Path(package.__file__).parent.rglob("*.py"))
    found = {file.name for file in service if reading.search(file.read_text())}
    assert found == {"clock.py"}
