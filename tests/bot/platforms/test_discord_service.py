"""What is particular to Discord, through the whole running bot."""

from contextlib import asynccontextmanager

import pytest

from bot.config import Config
from bot.service import running
from classifiers.classifier import Classifier
from tests.servers.discord import DiscordServer, objects
from tests.servers.telegram import TelegramServer

# A blocked word is deleted whatever the model thinks.
BLOCKED = "بطيخ"


@pytest.fixture(scope="module")
def classifier():
    return Classifier.load()


@pytest.fixture
async def server():
    async with DiscordServer() as server:
        server.add_bot(server.group())
        yield server


@pytest.fixture
def group(server):
    return server.groups[0]


@pytest.fixture
def bot(server, classifier, tmp_path):
    """Run the bot. The block gets a function that waits until it has done all it will."""

    @asynccontextmanager
    async def run(**settings):
        settings = {"discord": server.settings, "language": "en"} | settings
        config = Config(data_dir=tmp_path, policy={"blocked_words": [BLOCKED]}, **settings)
        async with running(config, classifier) as service:

            async def settle():
                await server.settled()
                await service.idle()

            yield settle
        await server.until(lambda: not server.connected)

    return run


async def test_the_whole_menu_is_accepted_with_no_description_cut(server, bot):
    async with bot():
        commands = await server.until(lambda: server.commands)
    entries = [it for command in commands.values() for it in (command, *command.get("options", ()))]
    assert not [it["name"] for it in entries if it.get("description", "").endswith("…")]
    assert commands["ban"]["default_member_permissions"] == str(objects.PERMISSIONS["ban"])


async def test_text_is_judged_wherever_it_can_be_written(server, group, bot):
    sara, forum = server.join(group, "Sara"), server.channel(group, "forum")
    async with bot() as settle:
        await settle()
        messages = [
            server.post(server.channel(group, "voice"), sara, BLOCKED),
            server.post(server.topic(group, sara), sara, BLOCKED),
            server.forum_post(forum, sara, BLOCKED, "مرحبا"),
            server.post(group, server.user("Hook", kind="alias"), BLOCKED),
        ]
        another_bots = server.post(group, server.user("Robot", kind="bot"), BLOCKED)
        await settle()
    assert all(message.deleted for message in messages)
    assert not another_bots.deleted
    assert any("Hook" in post.text for post in server.posts_in(group))


async def test_a_role_and_a_category_can_be_exempted(server, group, bot):
    sara, omar = server.join(group, "Sara"), server.join(group, "Omar")
    category = server.channel(group, "category")
    thread = server.channel(group, "thread", parent=server.channel(group, parent=category))
    async with bot() as settle:
        await settle()
        for scope in ({"role": server.role(group, "poets", sara)}, {"channel": category}):
            server.command(group, group.owner, "exempt", action="add", **scope)
        await settle()
        places = ((group, sara), (thread, omar), (group, omar))
        messages = [server.post(where, who, BLOCKED) for where, who in places]
        await settle()
    assert [message.deleted for message in messages] == [False, False, True]
    assert "poets" in server.posts_to(group.owner)[0].text


async def test_downtime_is_moderated_but_spares_moderators(server, group, bot):
    sara, moderator = server.join(group, "Sara"), server.join(group, "Mod", "restrict")
    async with bot() as settle:
        await settle()
    quoted, missed = server.post(group, moderator, BLOCKED), server.post(group, sara, BLOCKED)
    async with bot():
        await server.until(lambda: missed.deleted)
    assert not quoted.deleted


async def test_a_raid_is_deleted_in_bulk_within_the_rate_limits(server, group, bot):
    raiders = [server.join(group, f"Raider {n}") for n in range(50)]
    async with bot() as settle:
        await settle()
        server.rate_limits = True
        raid = [server.post(group, who, f"{BLOCKED} {n}") for n in range(3) for who in raiders]
        await server.until(lambda: all(message.deleted for message in raid))
        assert len(server.called("delete")) < 10
        assert not [call for call in server.called("delete") if call.status == 429]


async def test_a_wrong_discord_token_leaves_telegram_running(server, bot):
    async with TelegramServer() as telegram:
        group = telegram.group()
        telegram.add_bot(group)
        async with bot(discord=server.settings | {"token": "wrong"}, telegram=telegram.settings):
            await server.until(lambda: server.called("me"))
            await telegram.delivered()
            message = telegram.post(group, telegram.join(group, "Sara"), BLOCKED)
            await telegram.until(lambda: message.deleted)
    assert [call.status for call in server.calls] == [401]
