"""Short forms of the trials in benchmarks/, with real processes."""

import pytest

from benchmarks import faults


async def test_kills_and_failing_calls_lose_and_double_nothing(server, tmp_path):
    result = await faults.kills(server, tmp_path, seed=1, messages=120, count=2)
    assert result.met, result.figures


@pytest.mark.only("telegram")
@pytest.mark.usefixtures("postgres")
async def test_a_standby_takes_over_from_a_killed_process(server, tmp_path):
    result = await faults.failover(server, tmp_path, seed=1)
    assert result.figures.endswith(faults.ALL_WELL)
