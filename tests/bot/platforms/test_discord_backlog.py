"""Discord's backlog: servers take turns, and what it remembers is bounded."""

from datetime import UTC, datetime

from discord.utils import time_snowflake

from bot import clock
from bot.platforms.discord.backlog import MOST_MISSED_EDITS, TURN, Backlog
from bot.platforms.discord.catch_up import CatchUp
from bot.platforms.events import AdminsChanged
from policies.durations import DAY, HOUR


class RecordingIntake:
    def __init__(self):
        self.stored, self.chats = {}, []

    async def receive(self, events, positions=None):
        self.stored |= positions or {}
        self.chats += [event.chat for event in events]


def message_id(seconds_ago):
    return str(time_snowflake(datetime.fromtimestamp(clock.now() - seconds_ago, UTC)))


async def test_a_quiet_thread_is_forgotten_in_memory_and_in_the_store():
    intake, busy = RecordingIntake(), message_id(0)
    backlog = Backlog(intake, {"1": message_id(DAY), "2": busy, "guild:3": "present"})

    await CatchUp(None, backlog, None, HOUR).forget_old_positions()
    await backlog.flush()

    assert backlog.positions == {"2": busy, "guild:3": "present"}
    assert intake.stored == {"1": ""}


async def test_a_server_passes_anothers_raid_and_nothing_is_left_behind():
    intake = RecordingIntake()
    backlog = Backlog(intake, {})
    for chat in (*["raided"] * 5_000, "quiet"):
        backlog.add(AdminsChanged(chat))
    await backlog.flush()
    assert intake.chats.index("quiet") == TURN
    assert (len(intake.chats), backlog.load) == (5_001, 0)


async def test_only_the_newest_of_too_many_missed_edits_are_kept(caplog):
    gap = Backlog(RecordingIntake(), {}).miss(1, "2", 0, 0)
    for edited in range(MOST_MISSED_EDITS + 5):
        gap.miss_edit(edited)
    assert gap.edits == set(range(5, MOST_MISSED_EDITS + 5))
    assert caplog.text.count("too many edits") == 1
