"""A data folder that version 0.1.0 wrote opens whole.

That version ran against the local servers, and was stopped while Telegram was failing. Never
write the folder again with a later version. Its key protects nothing but these invented cases.
"""

import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest
from alembic import command
from sqlalchemy import MetaData

from bot.store.engines import postgres_engine, sqlite_engine, sqlite_path
from bot.store.opening import open_database
from bot.store.schema import _alembic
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
    for file in stopped_bot.config.data_dir.iterdir():
        file.chmod(0o600)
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
        assert policy.allows_text(f"{ALLOWED} Omar", database.cipher.digest)
        assert [change.summary for change in (await store.changes.of_group(TELEGRAM)).values()] == [
            "allow 1",
            "words block بطيخ",
            "policy set strikes.expire_after 60d",
        ]
        assert await store.subscribers.of_group(TELEGRAM) == [group.owner.id]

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


IN_CLEAR = (ALLOWED, "user00000", "@unseen_victim", "Owner")


@pytest.fixture
def with_a_handle_as_target(upgraded):
    """Aim a case at an @handle that the bot had not seen, which that version stored as it was."""
    with closing(sqlite3.connect(sqlite_path(upgraded.config))) as file, file:
        file.execute("PRAGMA secure_delete = OFF")
        file.execute(
            "UPDATE cases SET target = ?1, body = json_set(body, '$.offence.target', ?1) "
            "WHERE group_id = ?2 AND number = 4",
            ["@unseen_victim", TELEGRAM],
        )


@pytest.mark.usefixtures("with_a_handle_as_target")
@pytest.mark.parametrize("way", ["in place", "restored", "postgres"])
async def test_what_it_left_in_clear_is_gone(
    upgraded, group, omar, readable, operator, request, tmp_path, way
):
    stored = await readable()
    assert all(text in stored for text in IN_CLEAR)
    if way == "restored":
        backup = sqlite_path(upgraded.config).rename(tmp_path / "saved.db")
        assert not (await operator("restore", backup)).error
    elif way == "postgres":
        upgraded.settings["database_url"] = await as_it_was_on_postgres(upgraded, request)
    await upgraded.start()
    stored = await readable()
    assert [text for text in IN_CLEAR if text in stored] == []
    await upgraded.sees(group, group.owner, f"/ban @{omar.handle}")
    assert group.banned(omar)


async def as_it_was_on_postgres(bot, request):
    """Copy the folder's rows into that version's schema."""
    address = request.getfixturevalue("postgres").database()
    source, destination = sqlite_engine(sqlite_path(bot.config)), postgres_engine(address)
    schema = MetaData()
    async with source.connect() as reading, destination.begin() as writing:
        await writing.run_sync(lambda plain: command.upgrade(_alembic(plain), "0001"))
        await writing.run_sync(schema.reflect)
        schema.remove(schema.tables["alembic_version"])
        for table in schema.sorted_tables:
            rows = (await reading.execute(table.select())).mappings()
            await writing.execute(table.insert(), list(map(dict, rows)))
        await writing.exec_driver_sql("SELECT setval('tasks_id_seq', 100)")
    await source.dispose()
    await destination.dispose()
    return address


@pytest.mark.parametrize("folder", [None, "keys"])
async def test_the_key_moves_out_of_the_data_folder(upgraded, group, operator, tmp_path, folder):
    if folder:  # as in the service and Docker set-ups
        upgraded.settings["key_dir"] = tmp_path / folder
    assert "from the next start" in (await operator("doctor")).out
    await upgraded.start()
    await upgraded.restart()
    assert not list(upgraded.config.data_dir.glob("*.key"))
    assert upgraded.config.key_path.read_bytes() == (FOLDER / "rifq.key").read_bytes()
    assert (await upgraded.cases(group))[1].evidence.text == INSULT
    assert not (await operator("doctor")).error


async def test_a_group_that_it_had_lost_track_of_is_erased(upgraded, server, group):
    server.remove_bot(group)
    server.updates.pending.clear()
    await upgraded.start()
    await upgraded.after(8 * DAY)
    async with upgraded.service.database.transaction() as store:
        assert await store.groups.ids() == {DISCORD}
