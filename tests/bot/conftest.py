import math
import shutil
import sys
from types import SimpleNamespace

import pytest
from sqlalchemy import NullPool, create_engine

from bot.cli import main
from bot.platforms.discord.adapter import DiscordPlatform
from bot.platforms.telegram.adapter import TelegramPlatform
from bot.store import engines, schema
from classifiers.classifier import Classifier
from tests.bot.stage import Bot, Clock, FakeClassifier
from tests.servers.discord import DiscordServer
from tests.servers.telegram import TelegramServer

SERVERS = {server.platform: server for server in (TelegramServer, DiscordServer)}


def pytest_generate_tests(metafunc):
    """Run each test that uses a server on both platforms."""
    if "platform_name" in metafunc.fixturenames:
        only = metafunc.definition.get_closest_marker("only")
        metafunc.parametrize("platform_name", only.args if only else SERVERS)


@pytest.fixture
async def server(platform_name):
    async with SERVERS[platform_name]() as server:
        yield server


@pytest.fixture
def group(server):
    group = server.group()
    server.add_bot(group)
    return group


@pytest.fixture
def sara(server, group):
    return server.join(group, "Sara")


@pytest.fixture
def omar(server, group):
    return server.join(group, "Omar")


@pytest.fixture
def clock(monkeypatch):
    return Clock(monkeypatch)


@pytest.fixture
def classifier():
    return FakeClassifier()


@pytest.fixture(scope="session")
def shipped_classifier():
    return Classifier.load()


@pytest.fixture
async def stopped_bot(server, classifier, clock, tmp_path, monkeypatch):
    for adapter in (TelegramPlatform, DiscordPlatform):
        monkeypatch.setattr(adapter, "pace", 0)
    monkeypatch.setattr("bot.platforms.telegram.adapter.POSTS_A_SECOND", math.inf)
    # Waiting for the disk guards only against a power cut.
    monkeypatch.setattr(engines, "_PRAGMAS", ("synchronous = OFF", *engines._PRAGMAS))
    bot = Bot(server, classifier, clock, tmp_path / "data")
    yield bot
    await bot.stop()


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    """A SQLite file with every table and no key. Copying it is much quicker than migrating."""
    file = tmp_path_factory.mktemp("schema") / "rifq.db"
    with create_engine(f"sqlite:///{file}", poolclass=NullPool).begin() as connection:
        schema.migrate(connection)
    file.chmod(0o600)
    return file


@pytest.fixture
async def bot(stopped_bot, group, empty_database):
    config = stopped_bot.config
    if not (config.database_url or config.data_dir.exists()):
        config.data_dir.mkdir(mode=0o700)
        shutil.copy(empty_database, engines.sqlite_path(config))
    await stopped_bot.start()
    return stopped_bot


@pytest.fixture
async def owner(bot, group):
    """The group's owner, who has asked for alerts."""
    group.owner.reachable = True
    await bot.command(group, group.owner, "alerts")
    return group.owner


@pytest.fixture
def fake_model(monkeypatch):
    monkeypatch.setattr(Classifier, "load", lambda folder=None: FakeClassifier())


@pytest.fixture
def rifq(monkeypatch, capsys):
    """Run the command line, and return its exit code or error line, and what it printed."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["rifq", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return SimpleNamespace(error=stop.value.code, **capsys.readouterr()._asdict())

    return run
