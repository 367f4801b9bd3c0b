"""What `internals.py` assumes of discord.py. Run this first after upgrading the library."""

import ast
import inspect
from pathlib import Path

import discord
import pytest
from discord.gateway import DiscordWebSocket
from discord.http import HTTPClient, Ratelimit, Route

from bot.config import DiscordConfig
from bot.platforms.discord import internals, routes
from bot.platforms.discord.internals import RawClient, body_of, build_message
from bot.platforms.network import create_connector

pytestmark = pytest.mark.only("discord")

UNDOCUMENTED = {"http", "gateway", "state", "loop", "ws", "_connection"}


@pytest.fixture
async def client(server):
    config = DiscordConfig(**server.settings)
    async with RawClient(config.api_url, config.gateway_url, intents=discord.Intents.none()) as it:
        await it.reset_session(create_connector(config))
        yield it


def private_uses(source):
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.ImportFrom(module=str(module)) if module.startswith("discord."):
                yield module
            case ast.Attribute(value=ast.Name(id="self"), attr=name) if name not in UNDOCUMENTED:
                pass
            case ast.Attribute(attr=name) if name in UNDOCUMENTED or name.startswith("_"):
                yield from [] if name.startswith("__") else [name]


def test_no_other_module_uses_a_private_part():
    module = Path(internals.__file__)
    uses = {file: list(private_uses(file.read_text())) for file in module.parent.glob("*.py")}
    assert {"discord.http", "_connection", "_buckets"} <= set(uses.pop(module))
    assert {file.name: found for file, found in uses.items() if found} == {}


@pytest.mark.parametrize(
    ("owner", "name", "reader"),
    [
        ("Route", "BASE", Route.__init__),
        ("DiscordWebSocket", "DEFAULT_GATEWAY", DiscordWebSocket.from_client),
        ("VoiceClient", "warn_nacl", discord.Client.__init__),
        ("VoiceClient", "warn_dave", discord.Client.__init__),
        ("HTTPClient", "_try_clear_expired_ratelimits", HTTPClient.get_ratelimit),
        ("ConnectionState", "parsers", DiscordWebSocket.from_client),
    ],
)
def test_what_is_overwritten_is_still_read(owner, name, reader):
    """Setting a name that the library has dropped would raise nothing."""
    assert f".{name}" in inspect.getsource(reader), f"{owner}.{name} is no longer used"


async def test_the_events_that_are_taken_over_have_parsers(client):
    events = ("READY", "INTERACTION_CREATE", "GUILD_CREATE", "GUILD_DELETE", "GUILD_UPDATE")
    events += ("MESSAGE_CREATE", "MESSAGE_UPDATE", "MESSAGE_REACTION_ADD")
    events += ("GUILD_ROLE_UPDATE", "GUILD_ROLE_DELETE", "GUILD_MEMBER_UPDATE")
    assert all(callable(client.parsers.get(event)) for event in events)


async def test_every_request_passes_the_hook_with_aiohttps_arguments(client, server, group, sara):
    seen, connector = [], client.http.connector

    async def around_request(route, send):
        async def middleware(request, handler):
            seen.append((route, request.session.connector))
            return await handler(request)

        return await send(middlewares=[middleware])

    client.around_request = around_request
    await client.login(server.token)
    message = server.post(group, sara, "مرحبا")
    await client.delete_message(group.channel.id, message.id)
    assert message.deleted
    assert len(seen) == len(server.calls) > 1
    assert {each for _, each in seen} == {connector}
    assert seen[-1][0].startswith("DELETE ")
    assert seen[-1][0].endswith(group.channel.id)


async def test_a_message_is_built_with_its_nonce_and_files(client, server, group):
    await client.login(server.token)
    body = body_of(build_message("a", nonce="1"))
    assert (body["json"]["nonce"], body["json"]["enforce_nonce"]) == ("1", True)
    body = body_of(build_message("b", files=[discord.File(__file__, "b.txt")]))
    await client.request("POST", routes.MESSAGES, {"channel_id": group.channel.id}, **body)
    assert [(post.text, post.file[0]) for post in server.posts] == [("b", "b.txt")]


async def test_the_sweep_forgets_only_the_rate_limits_that_have_run_out(client):
    spent, busy = Ratelimit(None), Ratelimit(None)
    spent.expires = busy.expires = 0.0
    busy.outgoing = 1
    client.http._buckets |= {"spent": spent, "busy": busy}
    client.http.get_ratelimit("new")
    assert set(client.http._buckets) == {"busy", "new"}
