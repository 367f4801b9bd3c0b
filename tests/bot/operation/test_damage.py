import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.store.cipher import Key
from bot.store.engines import sqlite_path
from bot.store.postgres import connect
from classifiers.errors import InputError
from tests.bot.stage import INSULT
from tests.servers.process import Process

one_platform = pytest.mark.only("telegram")
RESTORE = "is damaged.*rifq restore FILE"
PAGE = 4_096


def zero_page_of(table, config):
    with closing(sqlite3.connect(sqlite_path(config))) as file:
        query = "SELECT rootpage FROM sqlite_master WHERE name = ?"
        (page,) = file.execute(query, [table]).fetchone()
        file.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    with sqlite_path(config).open("r+b") as file:
        file.seek((page - 1) * PAGE)
        file.write(bytes(PAGE))


@pytest.fixture(autouse=True)
def _quick_stop(monkeypatch):
    monkeypatch.setattr("bot.runtime.runner.HANDOVER_SECONDS", 0.1)
    monkeypatch.setattr("bot.runtime.runner.DRAIN_SECONDS", 0.1)


async def test_damage_stops_the_bot_and_a_restore_loses_no_message(
    bot, server, group, sara, omar, operator, tmp_path
):
    await bot.sees(group, omar, INSULT)
    await operator("backup", tmp_path / "saved.db")
    await bot.service.database.engine.dispose()  # and with it, the pages that it had cached
    zero_page_of("cases", bot.config)
    message = server.post(group, sara, INSULT)
    with pytest.raises(InputError, match=RESTORE):
        await bot.service.failure()
    await bot.stop()

    with pytest.raises(InputError, match=RESTORE):
        await bot.start()
    assert "rifq restore FILE" in (await operator("doctor")).out
    assert "is damaged" in (await operator("backup", tmp_path / "spoilt.db")).error

    damaged = shutil.move(bot.config.data_dir, tmp_path / "damaged")
    assert "is damaged" in (await operator("restore", Path(damaged, "rifq.db"))).error
    assert not (await operator("restore", tmp_path / "saved.db")).error
    await bot.start()
    assert message.deleted
    assert await bot.strikes(group, omar) == 1


@one_platform
async def test_a_zeroed_page_in_postgres_stops_the_bot(stopped_bot, server, group, sara, postgres):
    bot, address = stopped_bot, postgres.database()
    await bot.start(database_url=address)
    await bot.sees(group, sara, INSULT)
    await bot.stop()
    connection = await connect(address)
    index = await connection.fetchval(
        "SELECT current_setting('data_directory') || '/' || pg_relation_filepath('uq_cases_key')"
    )
    await connection.close()
    postgres.stop()
    with Path(index).open("r+b") as file:  # noqa: ASYNC230
        file.seek(2 * PAGE)
        file.write(bytes(2 * PAGE))
    postgres.start()
    server.post(group, sara, INSULT)
    await bot.launch()
    with pytest.raises(InputError, match=RESTORE):
        await bot.service.failure()


@one_platform
async def test_a_row_that_is_no_longer_json_stops_the_start(bot):
    await bot.stop()
    with closing(sqlite3.connect(sqlite_path(bot.config))) as file, file:
        file.execute("UPDATE groups SET body = substr(body, 1, 40)")
    with pytest.raises(InputError, match=RESTORE):
        await bot.start()


@one_platform
@pytest.mark.parametrize("loss", ["emptied", "deleted", "postgres"])
async def test_a_bot_that_had_data_does_not_start_without_it(bot, operator, request, loss):
    await bot.stop()
    file = sqlite_path(bot.config)
    if loss == "emptied":
        file.write_bytes(b"")
    elif loss == "deleted":
        file.unlink()
    else:
        bot.settings["database_url"] = request.getfixturevalue("postgres").database()
    for _ in range(2):
        with pytest.raises(InputError, match=r"missing or empty.*rifq restore FILE"):
            await bot.start()
        result = await operator("doctor")
        assert result.error
        assert "missing or empty" in result.out
    bot.config.key_path.unlink()
    await bot.start()


@one_platform
async def test_a_supplied_key_may_come_before_the_database(stopped_bot, tmp_path):
    (key := tmp_path / "supplied").write_bytes(Key().value)
    await stopped_bot.start(key_file=key)
    await stopped_bot.stop()
    sqlite_path(stopped_bot.config).write_bytes(b"")
    with pytest.raises(InputError, match="missing or empty"):
        await stopped_bot.start()


@one_platform
async def test_the_process_exits_with_one_line_that_says_what_to_do(server, group, sara, tmp_path):
    async with Process(server, tmp_path) as process:
        await process.start()
        await process.until(lambda metrics: metrics["rifq_groups"])
        await server.settled()
        zero_page_of("cases", process.config)
        server.post(group, sara, INSULT)
        assert await process.exit_status() == 1
    assert re.search(RESTORE, process.log.read_text().splitlines()[-1])
    assert "Traceback" not in process.log.read_text()
