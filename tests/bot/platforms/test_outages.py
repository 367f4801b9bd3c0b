"""Failures that look final, and are not."""

import re
import time
import tomllib
from pathlib import Path

import pytest

from bot.config import Config
from bot.domain.places import Place
from bot.platforms.base import RefusedError, TransientError
from bot.platforms.discord import invalid_requests
from bot.text.posts import Post
from policies.durations import MINUTE
from tests.bot.stage import HARMLESS, INSULT, THREAT, shown
from tests.servers.base import ApiError
from tests.servers.postgres import free_port

DEPLOY = Path(__file__).parents[3] / "deploy"


def adapter_of(bot):
    (runner,) = bot.service.runners
    return runner.context.platform


@pytest.mark.parametrize("status", [200, 400, 403, 404])
async def test_a_relays_page_only_delays_a_deletion(bot, server, group, sara, status):
    server.faults.script("delete", "page", status=status)
    insult = server.post(group, sara, INSULT)
    await bot.after(MINUTE)
    assert insult.deleted
    assert "could not" not in shown(*server.posts)


@pytest.mark.parametrize("status", [401, 404])
async def test_a_relays_page_is_not_a_wrong_token(stopped_bot, server, group, sara, status):
    for call in ("getMe", "receive", "me"):
        server.faults.script(call, "page", status=status)
    await stopped_bot.start()
    assert (await stopped_bot.sees(group, sara, INSULT)).deleted


async def test_cloudflares_429_names_its_wait(bot, server, group):
    server.faults.script("unban", "page", status=429, seconds=900)
    with pytest.raises(TransientError) as limited:
        await adapter_of(bot).unban(group.id, group.owner.id, "")
    assert limited.value.after == 900


async def test_sanctions_that_are_owed_outlast_a_revoked_token(bot, server, group, sara):
    revoked = ApiError(401, "Unauthorized")
    server.faults.script("delete", "refusal", error=revoked, times=100)
    insult = await bot.sees(group, sara, INSULT)
    await bot.stop()
    assert not insult.deleted
    server.faults.clear()
    await bot.start()
    await bot.after(10 * MINUTE)
    assert insult.deleted


@pytest.mark.only("discord")
class TestDiscord:
    async def test_opening_private_chats_too_fast_only_delays_an_alert(
        self, bot, server, group, sara, owner
    ):
        await bot.restart()
        too_fast = ApiError(400, "You are opening direct messages too fast.", code=40003)
        server.faults.script("open_private", "refusal", error=too_fast)
        server.post(group, sara, THREAT)
        await bot.after(MINUTE)
        assert [post.spoilers for post in server.posts_to(owner) if post.spoilers] == [[THREAT]]

    async def test_a_ban_by_cloudflare_stops_every_request(self, bot, server, group, sara):
        server.faults.script("member", "page", status=429, seconds=900)
        earlier = len(server.calls)
        with pytest.raises(TransientError):
            await adapter_of(bot).restriction(group.id, sara.id)
        with pytest.raises(TransientError):
            await adapter_of(bot).unban(group.id, sara.id, "")
        assert len(server.calls) == earlier + 1

    async def test_a_route_that_is_always_refused_is_slowed_and_no_other(
        self, stopped_bot, server, group, sara, monkeypatch
    ):
        monkeypatch.setattr(invalid_requests, "MOST_ON_ONE_ROUTE", 3)
        server.set_rights(group, server.bot, "restrict")
        await stopped_bot.start()
        platform, message = adapter_of(stopped_bot), server.post(group, sara, HARMLESS)
        for error in (*[RefusedError] * 3, *[TransientError] * 3):
            with pytest.raises(error):
                await platform.delete(group.channel.id, [message.id])
        assert len(server.called("delete")) == 3
        assert await platform.mute(group.id, sara.id, time.time() + MINUTE, "")

    async def test_refusals_on_many_routes_stay_under_the_total(
        self, stopped_bot, server, group, monkeypatch
    ):
        monkeypatch.setattr(invalid_requests, "MOST_IN_ALL", 3)
        await stopped_bot.start()
        for error in (*[RefusedError] * 3, *[TransientError] * 3):
            closed = Place(server.join(group, "Member").id, private=True)
            with pytest.raises(error):
                await adapter_of(stopped_bot).send(closed, Post(("hello",)))
        assert [call.status for call in server.calls].count(403) == 3


@pytest.mark.only("telegram")
async def test_a_dns_failure_in_setting_the_webhook_is_waited_out(stopped_bot, server, group, sara):
    said = "Bad Request: bad webhook: Failed to resolve host: Temporary failure in name resolution"
    server.faults.script("setWebhook", "refusal", error=ApiError(400, said))
    port = free_port()
    webhook = {"webhook_url": f"http://127.0.0.1:{port}/hook", "webhook_port": port}
    await stopped_bot.start(telegram=server.settings | webhook)
    assert (await stopped_bot.sees(group, sara, INSULT)).deleted
    server.updates.push_to("")


def test_the_compose_file_lets_a_webhook_in_from_this_machine_alone():
    telegram = Config.model_validate(tomllib.loads((DEPLOY / "config.toml").read_text())).telegram
    (published,) = re.findall(r'ports: \["(.+)"\]', (DEPLOY / "compose.yaml").read_text())
    assert telegram.webhook_host == "0.0.0.0"  # a published port does not reach its loopback
    assert published.startswith("127.0.0.1:")
    assert published.endswith(f":{telegram.webhook_port}")
