"""The server is only of use if the real library meets the documented behaviour in it."""

import asyncio
import math
import time

import pytest
from telegram import Bot, ChatPermissions, InlineKeyboardButton, InlineKeyboardMarkup
from telegram.error import BadRequest, ChatMigrated, Conflict, Forbidden, NetworkError, RetryAfter

from tests.servers.telegram import TelegramServer

SILENCE = ChatPermissions.no_permissions()


@pytest.fixture
async def server():
    async with TelegramServer() as server:
        yield server


@pytest.fixture
async def bot(server):
    async with Bot(server.token, f"{server.url}/bot", f"{server.url}/file/bot") as bot:
        yield bot


@pytest.fixture
def group(server):
    group = server.group()
    server.add_bot(group)
    return group


async def test_updates_parse_and_repeat_until_confirmed(server, bot, group):
    sara = server.join(group, "Sara")
    first = server.post(server.topic(group, sara), sara, "😀 مرحبا", mention=group.owner)
    for kind in ("caption", "poll", "forward", "rich", "anonymous"):
        server.post(group, sara, "نص", kind=kind, reply_to=first)
    server.command(group, sara, "policy", action="import", file=("p.toml", b"extends"))

    updates = await bot.get_updates()

    assert list(updates[2].message.parse_entities().values()) == ["Owner"]
    file = await updates[-1].message.document.get_file()
    assert await file.download_as_bytearray() == b"extends"
    assert len(await bot.get_updates()) == len(updates) == 9
    assert not await bot.get_updates(updates[-1].update_id + 1)


async def test_a_second_poller_ends_the_first(server, bot):
    first = asyncio.create_task(bot.get_updates(timeout=5))
    await server.delivered()
    async with Bot(server.token, f"{server.url}/bot") as second:
        await second.get_updates()
    with pytest.raises(Conflict):
        await first


async def test_a_mute_under_thirty_seconds_is_for_ever(server, bot, group):
    sara = server.join(group, "Sara")
    await bot.restrict_chat_member(group.id, sara.id, SILENCE, int(time.time()) + 20)
    assert group.muted_until(sara) == math.inf
    assert (await bot.get_chat_member(group.id, sara.id)).status == "restricted"
    await bot.restrict_chat_member(group.id, sara.id, ChatPermissions.all_permissions())
    assert group.muted_until(sara) is None
    with pytest.raises(BadRequest, match="chat owner"):
        await bot.restrict_chat_member(group.id, group.owner.id, SILENCE)


async def test_posts_are_read_as_a_client_shows_them(server, bot, group):
    keys = InlineKeyboardMarkup([[InlineKeyboardButton("Why", callback_data="1 why")]])
    text = f"<tg-spoiler>&lt;i&gt; @{group.owner.handle}</tg-spoiler>"
    await bot.send_message(group.id, text, "HTML", reply_markup=keys)
    await bot.send_document(group.id, b"x = 1", filename="p.toml")

    post, document = server.posts_in(group)
    assert (post.spoilers, post.pings) == ([f"<i> @{group.owner.handle}"], {group.owner.id})
    assert document.file == ("p.toml", b"x = 1")
    ask = server.press(post, group.owner, "why")
    await (await bot.get_updates())[-1].callback_query.answer("Because")
    assert [answer.text for answer in server.answers(ask)] == ["Because"]
    with pytest.raises(BadRequest, match="parse entities"):
        await bot.send_message(group.id, "a_b*<i>", "HTML")
    with pytest.raises(Forbidden):
        await bot.send_message(group.owner.id, "hello")


async def test_a_migrated_group_answers_only_to_its_new_id(server, bot):
    group = server.group(basic=True)
    server.add_bot(group)
    old = group.id
    server.migrate(group)
    with pytest.raises(ChatMigrated):
        await bot.delete_messages(old, [1])
    assert (await bot.get_chat(group.id)).type == "supergroup"
    assert len(await bot.get_chat_administrators(group.id)) == 2


@pytest.mark.filterwarnings("ignore:.*retry_after")
async def test_faults_and_limits(server, bot, group):
    message = server.post(group, group.owner, "نص")
    server.faults.script("delete", "error")
    server.faults.script("delete", "lost")
    for deleted in (False, True):
        with pytest.raises(NetworkError):
            await bot.delete_message(group.id, message.id)
        assert message.deleted == deleted
    server.rate_limits = True
    for _ in range(3):
        await bot.send_message(group.id, "hello")
    with pytest.raises(RetryAfter):
        await bot.send_message(group.id, "hello")
