"""Short forms of the trials in benchmarks/, with real processes."""

import pytest

from benchmarks import fuzz
from benchmarks.faults import crashes
from benchmarks.faults.chat import TrialChat
from bot.domain.tasks import Lane
from bot.outbox.dispatcher import MOST_AT_WORK
from bot.views.notices import MOST_NAMED
from classifiers.errors import InputError
from policies.durations import MINUTE
from tests.servers.postgres import INSTALLED


async def test_kills_and_failing_calls_lose_and_double_nothing(server, tmp_path):
    result = await crashes.kills(server, tmp_path, seed=1, messages=120, count=2)
    assert result.met, result.figures


@pytest.mark.only("telegram")
@pytest.mark.skipif(not INSTALLED, reason="PostgreSQL is not installed")
async def test_a_standby_takes_over_from_a_killed_process(server, tmp_path):
    result = await crashes.failover(server, tmp_path, seed=1)
    assert result.figures.endswith(crashes.ALL_WELL)


@pytest.mark.only("telegram")
async def test_a_raids_notices_name_or_count_every_member(bot, server, monkeypatch):
    monkeypatch.setattr("bot.outbox.notices.MOST_NAMED_IN_ALL", 50)
    crowd = TrialChat(server, groups=1, seed=1)
    (group,) = crowd.groups
    await bot.settle()
    server.faults.script("send", "error", times=10_000)  # so that the notices pile up
    raid = [crowd.insult(group) for _ in range(100)]
    await server.until(lambda: all(message.deleted for message in raid))
    await bot.stop()
    server.faults.clear()
    bot.clock.advance(5 * MINUTE)
    await bot.start()
    assert crowd.notices_lost(group) == 0
    server.posts.remove(next(post for post in server.posts if "Other cases" in post.text))
    assert crowd.notices_lost(group) > MOST_NAMED


async def test_more_busy_groups_than_workers_take_turns(bot, server, monkeypatch):
    monkeypatch.setitem(MOST_AT_WORK, Lane.SANCTIONS, 1)
    crowd = TrialChat(server, groups=2, seed=1)
    await bot.settle()
    server.faults.script("delete", "slow", times=3, seconds=0.3)
    raid = [crowd.insult(crowd.groups[0]) for _ in range(400)]
    await server.until(lambda: server.called("delete"))
    other = crowd.insult(crowd.groups[1])
    await server.until(lambda: all(message.deleted for message in crowd.insults))
    assert other.deleted_at < max(message.deleted_at for message in raid)


def test_damaged_inputs_get_only_clear_errors():
    tried, findings = fuzz.fuzz(seconds=600, seed=1, most=fuzz.STRETCH_EVERY - 1)
    assert tried
    assert not findings


@pytest.mark.parametrize("power", [1, 2])
@pytest.mark.parametrize("refused_under", [0, 2, 4])
def test_the_fuzzer_tells_quadratic_time_from_an_early_refusal(monkeypatch, power, refused_under):
    spent = []

    def parse(content):
        if len(content) < refused_under:
            raise InputError("not text")
        spent.append(len(content) ** power)
        raise InputError("no such column")

    monkeypatch.setattr("time.process_time", lambda: sum(spent))
    inputs = {size: b"x" * size for size in fuzz.SIZES}
    assert fuzz.outgrows(fuzz.Target("table", parse, []), inputs) == (power == 2)
