import asyncio
import logging

import pytest

from bot.logs import start_logging
from bot.outbox.dispatcher import Dispatcher
from bot.platforms.telegram import webhook
from bot.runtime import runner
from classifiers.errors import InputError
from policies.durations import HOUR
from tests.bot.stage import HARMLESS, INSULT
from tests.servers.postgres import free_port
from tests.servers.process import metrics, probe

one_platform = pytest.mark.only("telegram")


@pytest.fixture
async def port(stopped_bot, group):
    await stopped_bot.start(monitoring={"port": (port := free_port())})
    return port


async def test_a_working_bot_is_healthy_and_counts(port, stopped_bot, group, sara):
    await stopped_bot.sees(group, sara, HARMLESS)
    await stopped_bot.sees(group, sara, INSULT)
    assert await probe(port, "health") == (200, "ok\n")
    found = await metrics(port)
    names = ("messages_total", "actions_total", "groups", "backlog", "healthy")
    assert [found[f"rifq_{name}"] for name in names] == [2, 2, 1, 0, 1]


@one_platform
async def test_a_port_in_use_is_named(stopped_bot, server):
    with pytest.raises(InputError, match=r"monitoring\.port"):
        await stopped_bot.launch(monitoring={"port": int(server.url.rpartition(":")[2])})


async def test_a_bot_that_hears_nothing_is_unhealthy(port, stopped_bot, server, monkeypatch):
    monkeypatch.setattr(runner, "DEAF_SECONDS", 0.2)
    (working,) = stopped_bot.service.runners
    if server.platform == "discord":
        await server.__aexit__()
    else:  # a second copy takes the updates
        await server.updates.poll(0, 1, 0)
    await server.until(lambda: not working.context.platform.listening and working.problem)
    assert await probe(port, "health") == (503, f"{server.platform}: not receiving messages\n")


@one_platform
async def test_a_webhook_that_is_taken_over_is_noticed(stopped_bot, server, monkeypatch, caplog):
    monkeypatch.setattr(webhook, "POLL_SECONDS", 0.02)
    port = free_port()
    settings = {"webhook_url": f"http://127.0.0.1:{port}/hook", "webhook_port": port}
    await stopped_bot.launch(telegram=server.settings | settings)
    (working,) = stopped_bot.service.runners
    await server.until(
        lambda: working.context.platform.listening and server.called("getWebhookInfo")
    )
    server.updates.push_to("")  # as a second copy does before it polls
    await server.until(lambda: not working.context.platform.listening)
    assert "Another program is using this Telegram token" in caplog.text


@one_platform
async def test_a_revoked_token_is_unhealthy(port, stopped_bot, server, group, sara):
    server.token = "1:new"
    server.post(group, sara, HARMLESS)
    await asyncio.wait(stopped_bot.service.runners.values())
    assert await probe(port, "health") == (503, "telegram: stopped; the log says why\n")


@one_platform
async def test_a_model_that_fails_is_unhealthy(port, stopped_bot, group, sara, classifier):
    classifier.assess = None
    for _ in range(5):
        await stopped_bot.sees(group, sara, INSULT)
    assert await probe(port, "health") == (503, "telegram: messages cannot be judged\n")


@one_platform
async def test_deletions_that_keep_failing_are_unhealthy(port, stopped_bot, server, group, sara):
    server.faults.script("delete", "error", times=100)
    await stopped_bot.sees(group, sara, INSULT)
    for _ in range(10):
        await stopped_bot.after(HOUR)
    assert await probe(port, "health") == (503, "outbox: 1 sanctions keep failing\n")
    server.faults.clear()
    await stopped_bot.after(HOUR)
    assert await probe(port, "health") == (200, "ok\n")


async def test_stopping_finishes_a_deletion_but_leaves_a_paced_notice(
    stopped_bot, server, group, sara, monkeypatch
):
    monkeypatch.setattr(runner, "DRAIN_SECONDS", HOUR)
    monkeypatch.setattr(Dispatcher, "_wait_to_post", lambda self, key: HOUR * (key[1] == "notices"))
    await stopped_bot.launch()
    await server.delivered()
    server.faults.script("delete", "slow", seconds=0.2)
    message = server.post(group, sara, INSULT)
    await server.until(lambda: server.called("delete"))
    async with asyncio.timeout(10):
        await stopped_bot.stop()
    assert message.deleted
    assert not server.posts
    monkeypatch.setattr(Dispatcher, "_wait_to_post", lambda self, key: 0)
    await stopped_bot.start()
    assert sara.id in server.posts_in(group)[-1].pings
    assert len(server.called("delete")) == 1


@pytest.fixture
def log(stopped_bot, capsys):
    """Start the bot's own logging, at its most talkative, and return a reader of it."""
    root, names = logging.getLogger(), list(logging.root.manager.loggerDict)
    levels = {logger: logger.level for logger in (root, *map(logging.getLogger, names))}
    handlers = root.handlers

    def start():
        root.handlers = []
        start_logging(stopped_bot.config.secrets)
        for name in ("sqlalchemy.engine", "sqlalchemy.pool", "discord.gateway", "discord.http"):
            logging.getLogger(name).setLevel(logging.DEBUG)
        return lambda: capsys.readouterr().err

    yield start
    root.handlers = handlers
    for logger, level in levels.items():
        logger.setLevel(level)


async def test_the_log_holds_no_text_and_no_token(log, stopped_bot, server, group, classifier):
    read, bot, private = log(), stopped_bot, "PrivateWords"
    member = server.join(group, private, "pin")
    await bot.start()
    server.faults.script("delete", "lost")
    server.faults.script("send", "error")
    server.malformed(group)
    await bot.sees(group, server.join(group, private), f"{INSULT} {private}")
    await bot.command(group, group.owner, "check", text=private)
    classifier.assess = lambda texts: int(texts[0])
    await bot.sees(group, server.join(group, private), private)
    logging.getLogger("asyncio").error(f"Task failed\nfuture: {member}")
    logging.getLogger("bot").error("Cannot reach %s", server.token)
    written = read()
    assert "ValueError" in written
    assert "sqlalchemy.engine" in written
    assert private not in written
    assert server.token not in written
