import shutil

import pytest
from cryptography.fernet import InvalidToken
from sqlalchemy import LargeBinary, select

from bot.operations import keys
from bot.store import sealing
from bot.store.key_files import KeyFiles, read_key
from bot.store.tables import metadata
from tests.bot.operation.test_nothing_readable import TEXT, always_allow, sealed_evidence
from tests.bot.stage import HATE, INSULT, shown

pytestmark = pytest.mark.only("telegram")
on_both = pytest.mark.usefixtures("either_store")


async def test_by_default_the_key_is_apart_from_the_database(bot, readable):
    config = bot.config
    assert not config.key_path.is_relative_to(config.data_dir)
    assert config.key_path.read_text() not in await readable()
    assert config.key_dir.stat().st_mode & 0o077 == 0


async def test_two_bots_of_one_user_have_a_key_each(bot, tmp_path):
    first = bot.config.key_path
    await bot.restart(data_dir=tmp_path / "second")
    assert read_key(first) != read_key(bot.config.key_path)


async def test_a_data_folder_that_is_moved_finds_its_key(bot, group, sara, tmp_path):
    await bot.sees(group, sara, INSULT)
    await bot.stop()
    await bot.start(data_dir=shutil.move(bot.config.data_dir, tmp_path / "moved"))
    assert (await bot.cases(group))[0].evidence.text == INSULT


async def test_a_key_with_nowhere_safe_to_go_stays_and_is_reported(
    bot, group, sara, operator, monkeypatch
):
    """The service's user has `data_dir` for a home, so the default folder is inside it."""
    await bot.sees(group, sara, INSULT)
    await bot.stop()
    beside = bot.config.key_path.rename(bot.config.data_dir / "rifq.key")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(bot.config.data_dir / ".config"))
    await bot.start()
    assert (await bot.cases(group))[0].evidence.text == INSULT
    assert beside.exists()
    result = await operator("doctor")
    assert result.error
    assert "set key_dir" in result.out


async def sealed_values(bot):
    async with bot.service.database.transaction() as store:
        return [
            value
            for table in metadata.tables.values()
            for column in table.columns
            if isinstance(column.type, LargeBinary)
            for value in await store.connection.scalars(select(column).where(column.is_not(None)))
        ]


@on_both
async def test_a_leaked_key_is_replaced_and_nothing_is_lost(
    bot, group, sara, omar, owner, operator, readable, monkeypatch
):
    monkeypatch.setattr(sealing, "_ROWS_AT_ONCE", 1)
    await always_allow(bot, group, sara, owner)
    await bot.sees(group, omar, HATE, mention=sara)
    await bot.command(group, owner, "exempt", action="add", member=bot.server.join(group, "Lina"))
    before, old_values = await bot.cases(group), await sealed_values(bot)
    leaked = read_key(bot.config.key_path)
    assert "another Rifq" in (await operator("rotate-key")).error
    await bot.stop()
    assert "rotate-key" in (await operator("new-key", "--yes")).error

    assert not (await operator("rotate-key")).error
    stored = await readable()
    assert not any(value.decode() in stored for value in old_values)
    await bot.start()
    assert await bot.cases(group) == before
    for value in await sealed_values(bot):
        with pytest.raises(InvalidToken):
            leaked.fernet.decrypt(value)
    assert not (await bot.sees(group, sara, TEXT)).deleted
    assert "Lina" in shown(*await bot.command(group, owner, "exempt", action="list"))
    assert "1. Owner" in shown(*await bot.command(group, owner, "policy", action="changes"))


@on_both
@pytest.mark.parametrize("step", [(sealing, "_bind"), (keys, "finish_key_change")])
async def test_a_crash_while_replacing_it_loses_nothing(
    bot, group, sara, operator, monkeypatch, step
):
    def crash(*_):
        raise OSError("power cut")

    await bot.sees(group, sara, INSULT)
    await bot.stop()
    with monkeypatch.context() as patch:
        patch.setattr(*step, crash)
        assert "power cut" in (await operator("rotate-key")).error
    assert not (await operator("doctor")).error
    await bot.start()
    assert (await bot.cases(group))[0].evidence.text == INSULT
    await bot.stop()
    assert not (await operator("rotate-key")).error
    await bot.start()
    assert (await bot.cases(group))[0].evidence.text == INSULT


async def test_an_older_backup_is_restored_under_the_new_key(bot, group, sara, operator, tmp_path):
    await bot.sees(group, sara, INSULT)
    await operator("backup", tmp_path / "saved.db")
    await bot.stop()
    leaked = read_key(bot.config.key_path)
    retired = KeyFiles(bot.config).retired_path(leaked)
    assert str(retired) in (await operator("rotate-key")).out
    shutil.rmtree(bot.config.data_dir)
    assert not (await operator("restore", tmp_path / "saved.db")).error
    retired.unlink()
    await bot.start()
    assert (await bot.cases(group))[0].evidence.text == INSULT
    with pytest.raises(InvalidToken):
        leaked.fernet.decrypt(await sealed_evidence(bot))


async def test_a_lost_key_takes_allowed_texts_with_it_but_no_exemption(
    bot, group, sara, omar, owner, operator
):
    await always_allow(bot, group, sara, owner)
    await bot.command(group, owner, "exempt", action="add", member=omar)
    await bot.stop()
    bot.config.key_path.unlink()
    assert not (await operator("new-key", "--yes")).error
    await bot.start()
    assert "allowed text" not in shown(*await bot.command(group, owner, "words"))
    assert not (await bot.sees(group, omar, INSULT)).deleted
