"""Reactions, channel comments, forums and basic groups."""

import time

import pytest

from bot.platforms.telegram import recent
from policies.durations import DAY, HOUR, MINUTE
from policies.message import Person
from tests.bot.stage import HARMLESS, INSULT, MILD, notices, shown

pytestmark = pytest.mark.only("telegram")


class TestReactionsThatArriveAsEdits:
    @pytest.mark.parametrize("age", [200 * DAY, HOUR])
    async def test_insults_from_before_the_bot_draw_nothing(self, bot, server, age):
        group = server.group()
        omar = server.join(group, "Omar")
        old = [server.post(group, omar, f"{INSULT} {n}", at=time.time() - age) for n in range(3)]
        server.add_bot(group)
        await bot.settle()
        await bot.restart()
        for message in old * 2:
            server.preview(message)
            await bot.after(2 * MINUTE)
        assert not await bot.cases(group)

    async def test_but_one_that_is_seen_to_change_is_judged(self, bot, server):
        group = server.group()
        message = server.post(group, server.join(group, "Omar"), HARMLESS, at=time.time() - HOUR)
        server.add_bot(group)
        server.preview(message)
        server.edit(message, INSULT)
        await bot.settle()
        assert message.deleted

    async def test_a_pardoned_message_is_not_warned_again(self, bot, server, group, sara):
        message = await bot.sees(group, sara, MILD)
        await bot.command(group, group.owner, "pardon", case="1")
        earlier = notices(server, group, sara)
        for wait in (HOUR, 200 * DAY):
            await bot.after(wait)
            await bot.restart()
            server.preview(message)
            await bot.settle()
        assert notices(server, group, sara) == earlier

    async def test_a_reaction_does_not_apply_a_later_rule(self, bot, server, group, sara):
        message = await bot.sees(group, sara, "بطيخ")
        await bot.command(group, group.owner, "words", action="block", words="بطيخ")
        server.preview(message)
        await bot.settle()
        assert not message.deleted

    async def test_the_time_of_arrival_is_not_kept_once_it_is_of_no_use(self, bot, group, sara):
        (runner,) = bot.service.runners
        assert await runner.intake.positions()
        await bot.after(4 * DAY)
        await bot.sees(group, sara, HARMLESS)
        assert not await runner.intake.positions()


class TestChannelComments:
    @pytest.fixture
    def channel(self, server, group):
        return server.link_channel(group)

    @pytest.fixture
    def article(self, server, group, channel):
        return server.post(group, channel, HARMLESS, kind="linked")

    @pytest.fixture
    def reader(self, server):
        """Someone who comments without joining."""
        return server.user("Reader")

    async def test_the_owner_commenting_as_the_channel_is_exempt(
        self, article, bot, server, group, channel
    ):
        own = server.post(group, channel, INSULT, reply_to=article)
        other = await bot.sees(group, server.user("Other", kind="alias"), INSULT, reply_to=article)
        assert (own.deleted, other.deleted) == (False, True)
        assert await bot.strikes(group, channel) == 0

    async def test_their_order_waits_for_an_admin_to_own_it(
        self, article, bot, server, group, channel, reader, sara
    ):
        comment = server.post(group, reader, HARMLESS, reply_to=article)
        server.command(group, channel, "mute", reply_to=comment)
        await bot.settle()
        question = server.posts[-1]
        assert question.under is article
        await bot.press(question, sara, "resume")
        assert not group.muted_until(reader)
        await bot.press(question, group.owner, "resume")
        assert group.muted_until(reader)

    async def test_another_channel_gives_no_orders(self, channel, bot, server, group, sara):
        server.command(group, server.user("Other", kind="alias"), "mute", member=sara)
        await bot.settle()
        assert ("needs the admin right" in server.posts[-1].text, server.posts[-1].buttons) == (
            True,
            [],
        )

    @pytest.mark.parametrize("restart", [False, True])
    async def test_a_notice_goes_into_the_comments(
        self, article, bot, server, group, reader, sara, restart
    ):
        comment = await bot.sees(group, sara, HARMLESS, reply_to=article)
        if restart:
            await bot.restart()
        assert (await bot.sees(group, reader, INSULT, reply_to=comment)).deleted
        (notice,) = notices(server, group, reader)
        assert notice.under is article
        assert "What was done" in shown(*await bot.press(notice, reader, "Why?"))

    @pytest.mark.parametrize("linked", [False, True])
    async def test_a_notice_never_points_at_a_members_message(
        self, bot, server, group, sara, omar, linked
    ):
        reply = await bot.sees(group, omar, HARMLESS, reply_to=server.post(group, sara, HARMLESS))
        if linked:
            server.link_channel(group)
        else:
            await bot.restart()
        await bot.sees(group, omar, INSULT, reply_to=reply)
        assert [notice.under for notice in notices(server, group, omar)] == [None]

    @pytest.mark.parametrize("way", ["forward", "link", "comment's link", "reply"])
    async def test_a_commenter_can_report(self, article, bot, server, group, reader, omar, way):
        comment = await bot.sees(group, omar, HARMLESS, reply_to=article)
        if way == "reply":
            server.command(group, reader, "report", reply_to=comment)
        elif way == "comment's link":
            server.post(None, reader, f"https://t.me/news/900?comment={comment.id}")
        else:
            server.report(comment, reader, by=way)
        await bot.settle()
        (case,) = await bot.cases(group)
        assert (case.message_id, case.reported) == (comment.id, True)

    async def test_a_private_channels_comments_are_not_shown_to_a_stranger(
        self, article, bot, server, group, channel, reader, omar
    ):
        channel.handle = ""
        comment = await bot.sees(group, omar, "سر", reply_to=article)
        assert "سر" not in shown(*await bot.answers(server.report(comment, reader, by="link")))
        assert not await bot.cases(group)
        await bot.sees(group, reader, HARMLESS, reply_to=article)
        assert "Thank you" in shown(*await bot.answers(server.report(comment, reader, by="link")))

    @pytest.mark.parametrize("why", ["banned", "must join"])
    async def test_someone_who_cannot_comment_cannot_report(
        self, article, bot, server, group, reader, omar, why
    ):
        comment = await bot.sees(group, omar, HARMLESS, reply_to=article)
        group.join_to_comment = why == "must join"
        server._change(group, reader, present=False, banned=why == "banned")
        await bot.answers(server.report(comment, reader))
        assert not await bot.cases(group)


class TestAForumWhoseGeneralTopicIsClosed:
    @pytest.fixture
    def forum(self, server):
        forum = server.group()
        server.topic(forum, forum.owner)
        forum.channel.closed = True
        return forum

    @pytest.mark.parametrize("restart", [False, True])
    async def test_the_introduction_goes_where_someone_first_writes(
        self, bot, server, forum, restart
    ):
        server.add_bot(forum)
        await bot.sees(forum, forum.owner, HARMLESS)
        if restart:
            await bot.restart()
        for _ in range(2):
            await bot.sees(forum.channels[1], forum.owner, HARMLESS)
        (introduction,) = server.posts_in(forum)
        assert (introduction.channel, "I'm Rifq" in introduction.text) == (forum.channels[1], True)

    async def test_advice_goes_to_an_open_topic(self, bot, server, forum):
        server.add_bot(forum, ["restrict"])
        await bot.sees(forum.channels[1], server.join(forum, "Omar"), INSULT)
        assert "Please give me the admin right Delete" in shown(*server.posts_in(forum))

    async def test_with_the_right_to_manage_topics_it_uses_general(self, bot, server, forum):
        server.add_bot(forum, ["delete", "restrict", "topics"])
        await bot.settle()
        assert [post.channel for post in server.posts_in(forum)] == [forum.channel]


class TestABasicGroup:
    @pytest.fixture
    def group(self, server):
        group = server.group(basic=True)
        server.add_bot(group)
        return group

    async def test_unbanning_is_explained(self, bot, server, group, sara):
        await bot.command(group, group.owner, "ban", member=sara)
        await bot.command(group, group.owner, "unban", member=sara)
        assert "a ban only removes the member" in shown(*server.posts)

    async def test_status_says_that_it_cannot_mute(self, bot, group):
        assert "cannot mute here" in shown(*await bot.command(group, group.owner, "status"))


@pytest.mark.parametrize("seen", range(1, 14))
def test_the_ring_finds_each_message_that_it_has_room_for_as_last_seen(monkeypatch, seen):
    monkeypatch.setattr(recent, "MESSAGES", 6)
    monkeypatch.setattr(recent, "_LATEST", 2)
    ring, authors = recent.Recent(), {}
    for author in range(1, seen + 1):
        chat, number = author % 2 + 1, author % 4 // 2 + 1  # each comes round again
        raw = {"chat": {"id": chat}, "message_id": number, "date": 0, "from": {"id": author}}
        ring.see(raw, Person(str(author)), HARMLESS)
        authors[chat, number] = author
    assert {place: ring.author_of(*place) for place in authors} == authors
    assert ring.author_of(3, 1) is None
