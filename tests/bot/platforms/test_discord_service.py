"""What is particular to Discord, through the whole running bot."""

import pytest

from tests.bot.stage import HARMLESS, INSULT, notices, shown
from tests.servers.discord import objects
from tests.servers.telegram import TelegramServer

pytestmark = pytest.mark.only("discord")


async def test_the_whole_menu_is_accepted_with_no_description_cut(server, bot):
    commands = await server.until(lambda: server.commands)
    entries = [it for command in commands.values() for it in (command, *command.get("options", ()))]
    assert not [it["name"] for it in entries if it.get("description", "").endswith("…")]
    assert commands["ban"]["default_member_permissions"] == str(objects.PERMISSIONS["ban"])


async def test_text_is_judged_wherever_it_can_be_written(server, group, sara, bot):
    hook = server.user("Hook", kind="alias")
    messages = [
        server.post(server.channel(group, "voice"), sara, INSULT),
        server.post(server.topic(group, sara), sara, INSULT),
        server.forum_post(server.channel(group, "forum"), sara, INSULT, HARMLESS),
        server.post(group, hook, INSULT),
    ]
    another_bots = await bot.sees(group, server.user("Robot", kind="bot"), INSULT)
    assert all(message.deleted for message in messages)
    assert not another_bots.deleted
    assert f"Member {hook.id[-4:]}" in shown(*server.posts_in(group))
    assert not notices(server, group, hook)  # a webhook cannot be pinged


async def test_a_role_and_a_category_can_be_exempted(server, group, sara, omar, bot):
    category = server.channel(group, "category")
    thread = server.channel(group, "thread", parent=server.channel(group, parent=category))
    for scope in ({"role": server.role(group, "poets", sara)}, {"channel": category}):
        await bot.command(group, group.owner, "exempt", action="add", **scope)
    places = ((group, sara), (thread, omar), (group, omar))
    messages = [await bot.sees(where, who, INSULT) for where, who in places]
    assert [message.deleted for message in messages] == [False, False, True]
    assert "poets" in server.posts_to(group.owner)[0].text


async def test_downtime_is_moderated_but_spares_moderators(server, group, sara, bot):
    moderator = server.join(group, "Mod", "restrict")
    await bot.stop()
    quoted, missed = server.post(group, moderator, INSULT), server.post(group, sara, INSULT)
    await bot.start()
    await server.until(lambda: missed.deleted)
    assert not quoted.deleted


async def test_a_raid_is_deleted_in_bulk_within_the_rate_limits(server, group, bot):
    raiders = [server.join(group, f"Raider {n}") for n in range(50)]
    server.rate_limits = True
    raid = [server.post(group, who, f"{INSULT} {n}") for n in range(3) for who in raiders]
    await server.until(lambda: all(message.deleted for message in raid))
    assert len(server.called("delete")) < 10
    assert not [call for call in server.called("delete") if call.status == 429]


async def test_a_wrong_discord_token_leaves_telegram_running(server, stopped_bot):
    async with TelegramServer() as telegram:
        group = telegram.group()
        telegram.add_bot(group)
        wrong = server.settings | {"token": "wrong"}
        await stopped_bot.launch(discord=wrong, telegram=telegram.settings)
        await server.until(lambda: server.called("me"))
        message = telegram.post(group, telegram.join(group, "Sara"), INSULT)
        await telegram.until(lambda: message.deleted)
        await stopped_bot.stop()
    assert [call.status for call in server.calls] == [401]
