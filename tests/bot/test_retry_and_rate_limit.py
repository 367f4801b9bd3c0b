import asyncio

import pytest
from tenacity import stop_after_attempt

from bot.pacing.rate_limit import RateLimit
from bot.pacing.retry import backoff, retry
from bot.platforms.base import TransientError


@pytest.mark.parametrize(("failures", "most"), [(0, 0.2), (3, 1.6), (20, 60), (5_000, 60)])
def test_waits_double_up_to_a_limit_and_differ_even_there(failures, most):
    waits = {backoff(failures, 60) for _ in range(20)}
    assert len(waits) > 1
    assert all(most / 2 <= wait <= most for wait in waits)


async def test_a_wait_that_the_platform_names_is_kept_and_the_last_error_raised(monkeypatch):
    slept = []

    async def sleep(seconds):
        slept.append(seconds)

    async def limited():
        raise TransientError(42)

    monkeypatch.setattr(asyncio, "sleep", sleep)
    with pytest.raises(TransientError):
        await retry(limited, on=TransientError, longest=1, give_up=stop_after_attempt(3))
    assert slept == [42, 42]


def test_a_rate_limit_allows_a_burst_and_then_a_steady_rate_for_each_key():
    limit = RateLimit(10, burst=2)
    taken = [limit.take("sara", now) for now in (0, 0, 0, 9, 10, 11, 20)]
    assert taken == [True, True, False, False, True, False, True]
    assert (limit.wait("sara", 24), limit.wait("omar", 24)) == (6, 0)


def test_a_clock_that_is_put_back_locks_nobody_out():
    limit = RateLimit(10)
    assert [limit.take("sara", now) for now in (10**9, 0, 10)] == [True, False, True]
