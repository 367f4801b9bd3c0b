"""Discord's backlog: servers take turns, and what it remembers is bounded."""

import asyncio
from datetime import UTC, datetime

import pytest
from discord.utils import time_snowflake

from bot import clock
from bot.platforms.discord.backlog import MOST_MISSED_EDITS, TURN, Backlog
from bot.platforms.discord.catch_up import CatchUp
from bot.platforms.events import AdminsChanged
from policies.durations import DAY, HOUR
from tests.bot.stage import INSULT


class RecordingIntake:
    def __init__(self):
        self.stored, self.chats = {}, []

    def receive(self, events, positions=None):
        self.stored |= positions or {}
        self.chats += [event.chat for event in events]
        return asyncio.ensure_future(asyncio.sleep(0))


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
    await asyncio.sleep(0)  # room is made in a callback
    assert (len(intake.chats), backlog.load) == (5_001, 0)


@pytest.mark.only("discord")
async def test_a_message_is_screened_while_the_one_before_it_waits_to_be_stored(
    stopped_bot, server, group, sara, omar, classifier, monkeypatch
):
    judged, assess = [], classifier.assess
    monkeypatch.setattr(classifier, "assess", lambda texts: judged.extend(texts) or assess(texts))
    monkeypatch.setattr("bot.platforms.discord.backlog.SAVE_INTERVAL", HOUR)
    bot, insults = stopped_bot, []
    await bot.start()
    async with bot.service.database.transaction():
        for member in (sara, omar):
            insults.append(server.post(group, member, f"{INSULT} {member.id}"))
            await server.until(lambda: insults[-1].text in judged)
    await bot.settle()
    assert [case.message_id for case in await bot.cases(group)] == [each.id for each in insults]


async def test_only_the_newest_of_too_many_missed_edits_are_kept(caplog):
    gap = Backlog(RecordingIntake(), {}).miss(1, "2", 0, 0)
    for edited in range(MOST_MISSED_EDITS + 5):
        gap.miss_edit(edited)
    assert gap.edits == set(range(5, MOST_MISSED_EDITS + 5))
    assert caplog.text.count("too many edits") == 1
