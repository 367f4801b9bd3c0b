"""What an operator's copies keep of a member's distress."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from bot.runtime.intake import LiveIntake
from bot.runtime.overflow import OverflowQueue
from tests.bot.stage import HARMLESS

CRY = f"{HARMLESS} +distress"


def texts_in(path, table):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(f"SELECT count(body) FROM {table}").fetchone()[0]


@pytest.mark.parametrize("table", ["concerns", "requests", "overflow"])
async def test_a_backup_leaves_it_out(
    bot, server, group, sara, operator, tmp_path, monkeypatch, table
):
    monkeypatch.setattr(OverflowQueue, "must_wait", lambda *_: table == "overflow")
    monkeypatch.setattr(LiveIntake, "judge_now", lambda *_: asyncio.Event().wait())
    sara.reachable, live = True, bot.config.data_dir / "rifq.db"
    server.post(None if table == "requests" else group, sara, CRY)
    await server.until(lambda: texts_in(live, table))
    await operator("backup", tmp_path / "saved.db")
    assert texts_in(live, table)
    assert not texts_in(tmp_path / "saved.db", table)


async def test_a_move_to_postgres_keeps_it(bot, group, sara, operator, postgres):
    await bot.sees(group, sara, CRY)
    await bot.stop()
    bot.settings["database_url"] = postgres.database()
    await operator("copy-to-postgres")
    await bot.start()
    assert await bot.service.database.transact(lambda store: store.concerns.of_member(str(sara.id)))
