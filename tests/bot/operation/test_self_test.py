"""`rifq doctor --chat`."""

import pytest

from tests.bot.stage import INSULT
from tests.servers.discord.objects import SEND
from tests.servers.telegram import objects


def verdicts(result):
    rows = (line.split() for line in result.out.splitlines() if line[0] != " ")
    return {subject: mark for mark, subject, *_ in rows}


async def test_it_posts_edits_and_deletes_one_message(stopped_bot, server, group, sara, operator):
    insult = server.post(group, sara, INSULT)
    result = await operator("doctor", "--chat", group.id)
    assert not result.error
    assert list(verdicts(result))[-6:] == ["chat", "rights", "post", "edit", "delete", "review"]
    assert [(post.channel, post.edits, post.deleted) for post in server.posts] == [
        (group.channel, 1, True)
    ]
    assert not stopped_bot.config.data_dir.exists()
    await stopped_bot.start()  # and finds its messages untouched
    await server.until(lambda: insult.deleted)


async def test_each_missing_right_is_named(server, group, operator):
    server.set_rights(group, server.bot, "delete")
    result = await operator("doctor", "--chat", group.id)
    assert result.error.endswith("PROBLEM: rights")
    assert all(line in result.out for line in ("delete: yes", "restrict: NO", "ban: NO"))


async def test_the_review_chat_is_checked_beside_a_running_bot(
    bot, server, group, operator, monkeypatch
):
    room = server.staff_room(group)
    await bot.link(room, group)
    assert "closed to members" in (await operator("doctor", "--chat", group.id)).out
    room.staff = False
    monkeypatch.setattr(objects, "CHAT_DETAILS", objects.CHAT_DETAILS | {"username": "open"})
    assert verdicts(await operator("doctor", "--chat", group.id))["review"] == "PROBLEM"


async def test_a_chat_that_it_cannot_serve_gets_no_post(server, group, operator):
    assert "add the bot there" in (await operator("doctor", "--chat", server.group().id)).out
    ignored = await operator("doctor", "--chat", group.id, allowed_groups=["1"])
    assert "not in allowed_groups" in ignored.out
    assert "--chat: expected" in (await operator("doctor", "--chat", "my group")).error
    assert not server.posts


@pytest.mark.only("discord")
async def test_a_channel_where_it_cannot_post_and_two_factor_are_found(server, group, operator):
    group.two_factor = True
    server.deny(channel := server.channel(group), SEND)
    result = await operator("doctor", "--chat", channel.id)
    assert result.error.endswith("PROBLEM: rights, post")
    assert "two-factor" in result.out
