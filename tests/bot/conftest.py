import math
import sys
from types import SimpleNamespace

import pytest

from bot.cli import main
from bot.platforms.discord.adapter import DiscordPlatform
from bot.platforms.telegram.adapter import TelegramPlatform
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
    bot = Bot(server, classifier, clock, tmp_path / "data")
    yield bot
    await bot.stop()


@pytest.fixture
async def bot(stopped_bot, group):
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
