"""A position is kept only for a channel that has been written in lately."""

from datetime import UTC, datetime

from discord.utils import time_snowflake

from bot import clock
from bot.platforms.discord.backlog import Backlog
from bot.platforms.discord.catch_up import CatchUp
from policies.durations import DAY, HOUR


class RecordingIntake:
    def __init__(self):
        self.stored = {}

    async def receive(self, _events, positions):
        self.stored |= positions


def message_id(seconds_ago):
    return str(time_snowflake(datetime.fromtimestamp(clock.now() - seconds_ago, UTC)))


async def test_a_quiet_thread_is_forgotten_in_memory_and_in_the_store():
    intake, busy = RecordingIntake(), message_id(0)
    backlog = Backlog(intake, {"1": message_id(DAY), "2": busy, "guild:3": "present"})

    await CatchUp(None, backlog, None, HOUR).forget_old_positions()
    await backlog.flush()

    assert backlog.positions == {"2": busy, "guild:3": "present"}
    assert intake.stored == {"1": ""}
