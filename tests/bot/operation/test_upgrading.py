"""A data folder that version 0.1.0 wrote opens whole.

That version ran against the local servers, and was stopped while Telegram was failing. Never
write the folder again with a later version. Its key protects nothing but these invented cases.
"""

import shutil
import time
from pathlib import Path

import pytest

from bot.store.database import open_database
from bot.store.tallies import Measure
from policies.durations import DAY, MINUTE
from tests.bot.stage import HARMLESS, HATE, INSULT, notices, shown

pytestmark = pytest.mark.only("telegram")

FOLDER = Path(__file__).with_name("written_by_0.1.0")
STOPPED_AT = 1_798_902_588
ALLOWED = "هذا حمار جدي"  # followed by a mention of Omar
UNDELETED_ID = "17"
DISCORD, TELEGRAM = 1, 2  # the groups' ids


@pytest.fixture
def upgraded(stopped_bot, server, group, sara, omar, clock):
    """The bot on a copy of the folder. The server gives out the same ids as it did then."""
    shutil.copytree(FOLDER, stopped_bot.config.data_dir)
    clock.advance(STOPPED_AT + MINUTE - time.time())
    for member in (group.owner, sara, omar):
        member.reachable = True
    # The chat as it was, so that new messages are numbered after the stored ones.
    for number in range(30):
        server.post(group, omar, f"{HARMLESS} {number}")
    return stopped_bot


async def test_all_that_was_stored_reads_back(upgraded, group, sara, omar):
    async with open_database(upgraded.config) as database, database.transaction() as store:
        discord, telegram = await store.groups.get(DISCORD), await store.groups.get(TELEGRAM)
        assert (discord.title, discord.settings.language) == ("Gamers", "ar")
        assert list(discord.settings.exemptions.values()) == ["الدور poets"]
        assert (await store.cases.get(DISCORD, 1)).evidence.text == HATE

        policy = telegram.policy
        assert (policy.strikes.expire_after, policy.blocked_words) == (60 * DAY, ("بطيخ",))
        assert policy.allowed_texts == (f"{ALLOWED} Omar",)
        assert [change.summary for change in (await store.groups.changes(TELEGRAM)).values()] == [
            "allow 1",
            "words block بطيخ",
            "policy set strikes.expire_after 60d",
        ]
        assert await store.groups.subscribers(TELEGRAM) == [group.owner.id]

        dismissed, appealed, reported, owed = await store.cases.numbered(TELEGRAM, range(1, 9))
        assert (dismissed.status, dismissed.offence.void) == ("dismissed", True)
        assert (appealed.appeal, appealed.evidence.plea) == ("waiting", "It was a joke")
        assert (appealed.evidence.text, appealed.target.name) == (INSULT, "Sara")
        assert await store.reports.reporters(TELEGRAM, reported.number) == [sara.id]
        assert (owed.message_id, owed.evidence.terms) == (UNDELETED_ID, ("حمار", "بطيخ"))
        assert (await store.tallies.since(TELEGRAM, 0))[Measure.RULE] == {"insult": 3}
        assert "guild:" + discord.chat in await store.state.read("positions:discord")


async def test_a_pending_task_and_a_pending_command_are_carried_out(upgraded, server, group, sara):
    await upgraded.start()
    assert server.messages[group.id, UNDELETED_ID].deleted
    *_, warning = await upgraded.cases(group)
    assert (warning.number, warning.author.id, warning.evidence.note) == (5, sara.id, "Be kind")
    assert warning.evidence.text == "اسكت Omar"
    assert notices(server, group, sara)


async def test_moderation_goes_on_where_it_left_off(upgraded, server, group, sara, omar):
    await upgraded.start()
    assert not (await upgraded.sees(group, sara, ALLOWED, mention=omar)).deleted
    await upgraded.sees(group, omar, INSULT)
    assert group.muted_until(omar)  # his third strike

    await upgraded.command(group, group.owner, "pardon", case="2")
    assert "pardoned you" in shown(server.posts_to(omar)[-1])

    await upgraded.command(group, group.owner, "policy", action="undo", value="2")
    assert not (await upgraded.sees(group, sara, "بطيخ")).deleted
