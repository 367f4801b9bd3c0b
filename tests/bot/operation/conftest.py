import asyncio
from pathlib import Path

import pytest
import tomli_w

from bot.config import ENVIRONMENT
from bot.store.postgres import connect
from tests.servers.postgres import INSTALLED, Postgres

_TABLE_FILES = """
    SELECT current_setting('data_directory') || '/' || pg_relation_filepath(oid)
    FROM pg_class WHERE relnamespace = 'public'::regnamespace
"""


@pytest.fixture(scope="session")
def postgres():
    if not INSTALLED:
        pytest.skip("PostgreSQL is not installed")
    with Postgres() as postgres:
        yield postgres


@pytest.fixture(params=["sqlite", "postgres"])
def either_store(request, stopped_bot):
    """Run a test on both databases."""
    if request.param == "postgres":
        stopped_bot.settings["database_url"] = request.getfixturevalue("postgres").database()


@pytest.fixture
def operator(rifq, stopped_bot, fake_model, tmp_path, monkeypatch):
    """Run a command with the bot's settings, as from another terminal."""
    for variable in ENVIRONMENT:
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setattr("bot.logs.start_logging", lambda secrets: None)

    async def run(*arguments, **settings):
        settings = stopped_bot.settings | settings
        file = tmp_path / "config.toml"
        paths = {key: str(value) for key, value in settings.items() if isinstance(value, Path)}
        file.write_text(tomli_w.dumps(settings | paths))
        return await asyncio.to_thread(rifq, *arguments, "--config", file)

    return run


@pytest.fixture
def readable(stopped_bot):
    """Return every byte of the bot's database files, as someone who copied the disk has them."""

    async def read():
        config = stopped_bot.config
        if not config.database_url:
            return await asyncio.to_thread(contents, config.data_dir.iterdir())
        connection = await connect(config.database_url.get_secret_value())
        await connection.execute("CHECKPOINT")
        files = await connection.fetch(_TABLE_FILES)
        await connection.close()
        return contents(Path(file) for (file,) in files)

    return read


def contents(files):
    return b"".join(file.read_bytes() for file in files).decode(errors="replace")
