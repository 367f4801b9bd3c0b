import asyncio

import pytest
import tomli_w

from bot.config import ENVIRONMENT
from tests.servers.postgres import INSTALLED, Postgres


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
        file.write_text(tomli_w.dumps(settings | {"data_dir": str(settings["data_dir"])}))
        return await asyncio.to_thread(rifq, *arguments, "--config", file)

    return run
