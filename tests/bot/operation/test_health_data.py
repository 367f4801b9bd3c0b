"""What an operator's copies keep of a member's distress."""

import sqlite3
from contextlib import closing

from tests.bot.stage import HARMLESS


def concerns_in(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("SELECT count(*) FROM concerns").fetchone()[0]


async def test_a_backup_leaves_it_out(bot, group, sara, operator, tmp_path):
    await bot.sees(group, sara, f"{HARMLESS} +distress")
    await operator("backup", tmp_path / "saved.db")
    assert concerns_in(bot.config.data_dir / "rifq.db") == 1
    assert concerns_in(tmp_path / "saved.db") == 0
