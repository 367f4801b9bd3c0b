import asyncio
import sqlite3
import stat
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import event

from bot.config import Config
from bot.runtime.service import running
from bot.store import engines
from bot.store.opening import open_database
from bot.store.tables import metadata
from classifiers.errors import InputError
from policies.durations import DAY, MINUTE
from tests.bot.stage import HATE, INSULT, shown
from tests.servers.postgres import free_port
from tests.servers.process import probe

pytestmark = pytest.mark.only("telegram")
on_both = pytest.mark.usefixtures("either_store")


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@on_both
async def test_the_migrations_build_the_schema(stopped_bot):
    def differences(connection):
        context = MigrationContext.configure(connection, opts={"compare_server_default": True})
        return compare_metadata(context, metadata)

    async with open_database(stopped_bot.config) as database, database.transaction() as store:
        assert await store.connection.run_sync(differences) == []


async def test_a_newer_database_is_left_alone(bot):
    await bot.stop()
    with closing(sqlite3.connect(engines.sqlite_path(bot.config))) as file, file:
        file.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(InputError, match="newer Rifq"):
        await bot.start()


async def test_a_second_copy_says_so(bot, group, sara):
    with pytest.raises(InputError, match="another Rifq is running"):
        async with running(bot.config, bot.classifier):
            pass
    assert (await bot.sees(group, sara, INSULT)).deleted


async def test_files_are_the_owners_alone_and_hold_no_plain_text(bot, group, sara):
    await bot.sees(group, sara, INSULT)
    folder = bot.config.data_dir
    assert mode(folder) == 0o700
    assert {mode(file) for file in folder.iterdir()} == {0o600}
    assert not any(INSULT.encode() in file.read_bytes() for file in folder.iterdir())
    await bot.stop()
    for file in (folder / "rifq.db", bot.config.key_path):
        file.chmod(0o644)
    await bot.start()
    assert {mode(file) for file in (*folder.iterdir(), bot.config.key_path)} == {0o600}


async def test_a_locked_database_delays_work_and_loses_none(stopped_bot, group, sara, monkeypatch):
    bot, server, port = stopped_bot, stopped_bot.server, free_port()
    monkeypatch.setattr("bot.store.sqlite.LOCK_SECONDS", 0)
    await bot.start(monitoring={"port": port})
    with closing(sqlite3.connect(engines.sqlite_path(bot.config))) as other:
        other.execute("BEGIN IMMEDIATE")
        message = server.post(group, sara, INSULT)
        await server.until(lambda: bot.service.database.failed_at > 0)
        assert await probe(port, "health") == (503, "database: locked, full or unreachable\n")
        assert server.updates.pending
    await bot.settle()
    assert message.deleted
    assert await bot.strikes(group, sara) == 1


@pytest.mark.parametrize("mode", ["NORMAL", "EXCLUSIVE"])  # the second keeps readers out too
async def test_the_event_loop_runs_while_a_statement_waits_for_a_lock(stopped_bot, mode):
    async def write(database):
        async with database.transaction() as store:
            await store.state.write("test", {"mine": "1"})
            return await store.state.read("test")

    async with open_database(stopped_bot.config) as database:
        await database.engine.dispose()  # so that connecting meets the lock too
        with closing(sqlite3.connect(engines.sqlite_path(stopped_bot.config))) as other, other:
            other.execute(f"PRAGMA locking_mode = {mode}")
            other.execute("INSERT INTO state VALUES ('test', 'theirs', '2')")
            writing = asyncio.create_task(write(database))
            await asyncio.wait([writing], timeout=0.05)
            assert not writing.done()
        assert await writing == {"mine": "1", "theirs": "2"}


async def test_a_full_database_delays_work_and_loses_none(bot, server, group, caplog):
    pages = 1  # SQLite takes this to mean the file's present size

    @event.listens_for(bot.service.database.engine.sync_engine, "begin")
    def limit(connection):
        connection.exec_driver_sql(f"PRAGMA max_page_count = {pages}")

    members = [server.join(group, "Raider") for _ in range(20)]
    messages = [server.post(group, member, INSULT * 300) for member in members]
    await server.until(lambda: "disk is full" in caplog.text)
    pages = 100_000
    await bot.settle()
    assert all(message.deleted for message in messages)
    assert [case.strikes for case in await bot.cases(group)] == [1] * 20


@on_both
async def test_a_backup_of_a_running_bot_restores(bot, group, sara, operator, tmp_path):
    await fill(bot, group, sara)
    file = tmp_path / "saved.db"
    assert "Groups: 1; cases: 2." in (await operator("backup", file)).out
    assert mode(file) == 0o600
    assert "exists" in (await operator("backup", file)).error
    assert "another Rifq" in (await operator("restore", file)).error
    await bot.stop()
    assert "already holds groups" in (await operator("restore", file)).error

    key = str(bot.config.key_path)
    bot.settings |= {"data_dir": tmp_path / "new", "database_url": "", "key_file": key}
    assert not (await operator("restore", file)).error
    await continues(bot, group, sara)


async def fill(bot, group, sara):
    """Give Sara two strikes, and spend the second id on a group that is then erased."""
    removed = bot.server.group()
    bot.server.add_bot(removed)
    bot.server.remove_bot(removed)
    await bot.after(8 * DAY)
    for _ in range(2):
        await bot.sees(group, sara, INSULT)
        await bot.after(MINUTE)


async def continues(bot, group, sara):
    await bot.start()
    assert (await bot.cases(group))[0].evidence.text == INSULT
    await bot.sees(group, sara, INSULT)
    assert group.muted_until(sara)
    bot.server.add_bot(bot.server.group())
    await bot.settle()
    async with bot.service.database.transaction() as store:
        assert await store.groups.ids() == {1, 3}


async def test_a_store_moves_to_postgres(bot, group, sara, operator, postgres):
    await fill(bot, group, sara)
    assert "set database_url" in (await operator("copy-to-postgres")).error
    bot.settings["database_url"] = postgres.database()
    assert "another Rifq" in (await operator("copy-to-postgres")).error
    await bot.stop()
    assert "Groups: 1; cases: 2." in (await operator("copy-to-postgres")).out
    assert "already holds groups" in (await operator("copy-to-postgres")).error
    await continues(bot, group, sara)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "No such file"), (b"", "no Rifq database"), (b"x" * 999, "not a d")],
)
async def test_only_a_backup_is_restored(operator, tmp_path, content, cause):
    if content is not None:
        (tmp_path / "file").write_bytes(content)
    assert cause in (await operator("restore", tmp_path / "file")).error
    assert "no database in" in (await operator("backup", tmp_path / "saved.db")).error


@on_both
async def test_a_lost_key_is_reported_and_replaced_only_on_request(bot, group, sara, operator):
    await bot.sees(group, sara, HATE)
    key = bot.config.key_path
    key.unlink()
    assert "another Rifq" in (await operator("new-key", "--yes")).error
    await bot.stop()
    with pytest.raises(InputError, match="is missing"):
        await bot.start()
    key.write_text("another")
    with pytest.raises(InputError, match="not this database's key"):
        await bot.start()
    assert "never overwritten" in (await operator("new-key", "--yes")).error
    assert key.read_text() == "another"

    key.unlink()
    assert not (await operator("new-key", "--yes")).error
    await bot.start()
    assert not (await bot.cases(group))[0].evidence.text
    assert await bot.strikes(group, sara) == 1


@on_both
async def test_moderation_from_report_to_pardon(bot, server, group, sara, omar, owner, caplog):
    server.edit(await bot.sees(group, sara, f"{HATE}\0", mention=omar), f"{HATE} {INSULT}")
    await bot.command(group, owner, "words", action="block", words="بطيخ")
    await bot.command(group, owner, "policy", action="undo")
    await bot.command(group, owner, "mute", member=sara, duration="2h")
    assert group.muted_until(sara)
    for name in ("cases", "stats", "status"):
        assert await bot.command(group, owner, name)
    await bot.command(group, owner, "pardon", case="2")
    assert not group.muted_until(sara)
    await bot.press((await bot.command(None, owner, "cases", case="1"))[-1], owner, "dismiss")
    assert await bot.strikes(group, sara) == 0
    assert "Sara" in shown(*await bot.command(group, owner, "history", member=sara))
    assert "ERROR" not in caplog.text


async def test_processes_that_start_together_migrate_once(postgres, tmp_path, platform_name):
    config = Config(data_dir=tmp_path / "data", database_url=postgres.database())

    async def start():
        async with open_database(config) as database, database.transaction() as store:
            return await store.groups.count()

    assert await asyncio.gather(start(), start(), start()) == [0, 0, 0]
