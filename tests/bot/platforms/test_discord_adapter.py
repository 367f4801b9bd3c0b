"""The Discord adapter through the `Platform` interface, with a list in the core's place."""

import asyncio
import time
from contextlib import asynccontextmanager, suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.config import DiscordConfig
from bot.domain.places import Place
from bot.domain.refusals import Refusal
from bot.domain.requests import Request
from bot.judging.own_words import own_words
from bot.judging.recent_lines import RecentLines
from bot.platforms.base import MenuEntry, Option, RefusedError, Right, TransientError
from bot.platforms.discord import backlog, client
from bot.platforms.discord.adapter import DiscordPlatform
from bot.platforms.discord.diagnosis import diagnose
from bot.platforms.discord.rendering import render
from bot.platforms.events import Joined, Left
from bot.text.posts import Bold, Button, File, Link, Mention, Post, Spoiler
from classifiers.errors import InputError
from policies.durations import DAY, HOUR
from policies.message import Message
from tests.servers.discord import markup, objects

pytestmark = pytest.mark.only("discord")

WORDS = {"en": "Does it", "ar": "يفعلها"}
ARGUMENTS = ("member", "duration", "role", "file")
MENU = (
    MenuEntry(
        "mute",
        WORDS,
        Right.RESTRICT,
        (*(Option(name, name) for name in ARGUMENTS), Option("reason", "Why", required=True)),
    ),
    MenuEntry("help", WORDS, None),
    MenuEntry("report", WORDS, None),
)


def words_of(message):
    return own_words(message, RecentLines())


class Inbox:
    def __init__(self):
        self.events, self.stored = [], {}
        self.open = asyncio.Event()
        self.open.set()

    def receive(self, events, positions=None):
        return asyncio.shield(self._store(events, positions))

    async def _store(self, events, positions):
        await self.open.wait()
        self.events += events
        self.stored |= positions or {}

    async def positions(self):
        return dict(self.stored)

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def texts(self):
        return list(map(words_of, self.of(Message)))


@pytest.fixture
def inbox():
    return Inbox()


@asynccontextmanager
async def connected(server, inbox, **settings):
    platform = DiscordPlatform(DiscordConfig(**server.settings, **settings))
    running = asyncio.create_task(platform.run(inbox, MENU))
    try:
        await server.settled()
        yield platform
    finally:
        running.cancel()
        with suppress(asyncio.CancelledError):
            await running
        await platform.close()
        await server.until(lambda: not server.connected)


@pytest.fixture
async def platform(server, group, inbox):
    async with connected(server, inbox) as platform:
        yield platform


async def refusal_of(call):
    with pytest.raises(RefusedError) as refused:
        await call
    return refused.value.refusal


class TestReading:
    async def test_a_thread_is_in_the_scope_of_its_parent_and_category(
        self, server, group, sara, inbox, platform
    ):
        role = server.role(group, "students", sara)
        category = server.channel(group, "category")
        forum = server.channel(group, "forum", parent=category)
        post = server.forum_post(forum, sara, "عنوان", "نص")
        await server.settled()

        (message,) = inbox.of(Message)
        channels = {f"channel:{it.id}" for it in (post.channel, forum, category)}
        assert set(message.scopes) == {f"role:{role.id}", *channels}
        assert (message.text, message.exempt) == ("عنوان\nنص", False)

    async def test_the_target_is_a_mention_before_a_reply_and_never_a_bot(
        self, server, group, sara, inbox, platform
    ):
        omar, robot = server.join(group, "Omar"), server.user("Robot", kind="bot")
        first, beep = server.post(group, omar, "أ"), server.post(group, robot, "beep")
        server.post(group, sara, "ب", reply_to=first, mention=group.owner)
        server.post(group, sara, "ج", reply_to=first, mention=robot)
        server.post(group, sara, "د <:wave:123>", reply_to=beep)
        server.post(group, sara, "joined", type=7)
        await server.settled()

        read = [(words_of(it), it.target and it.target.id) for it in inbox.of(Message)]
        assert read == [("أ", None), ("ب", group.owner.id), ("ج", omar.id), ("د :wave:", None)]

    async def test_only_a_true_quotation_is_left_out(self, server, group, sara, inbox, platform):
        original = server.post(group, group.owner, "يا حمار")
        server.post(group, sara, "> يا حمار\nعيب", reply_to=original)
        server.post(group, sara, "> يا كلب\nعيب", reply_to=original)
        await server.settled()
        assert inbox.texts[1:] == ["عيب", "> يا كلب\nعيب"]

    async def test_a_preview_is_no_edit_and_a_malformed_event_costs_only_itself(
        self, server, group, sara, inbox, platform
    ):
        message = server.post(group, sara, "قبل")
        server.preview(message)
        server.malformed(group)
        server.edit(message, "بعد")
        await server.settled()
        assert [(it.text, it.original) for it in inbox.of(Message)] == [
            ("قبل", True),
            ("بعد", False),
        ]


class TestCatchingUp:
    async def test_downtime_is_read_back_once_with_each_authors_roles(
        self, server, group, sara, inbox
    ):
        moderator = server.join(group, "Mod", "delete")
        async with connected(server, inbox):
            server.post(group, sara, "seen")
            await server.settled()
        thread = server.topic(group, sara)
        missed = [server.post(group, sara, str(n)).text for n in range(250)]
        server.post(thread, moderator, "in a new thread")

        for _ in range(2):
            async with connected(server, inbox):
                await server.until(lambda: len(inbox.texts) >= 252)

        assert [text for text in inbox.texts if text.isdigit()] == missed
        assert [it.text for it in inbox.of(Message) if it.exempt] == ["in a new thread"]
        assert len(inbox.texts) == 252

    async def test_it_goes_back_neither_past_the_bound_nor_before_joining(
        self, server, group, sara, inbox
    ):
        server.guilds[group.id].joined -= DAY
        for hours in (3, 1):
            server.post(group, sara, f"{hours} h ago", at=time.time() - hours * HOUR)
        later = server.group()
        server.post(later, later.owner, "before the bot came", at=time.time() - 1)
        server.add_bot(later)
        async with connected(server, inbox, catch_up="2h"):
            assert await server.until(lambda: inbox.texts) == ["1 h ago"]

    async def test_a_live_message_does_not_move_a_position_past_a_gap(
        self, server, group, sara, inbox
    ):
        server.post(group, sara, "missed")
        server.faults.script("history", "error", times=1000)
        async with connected(server, inbox):
            server.post(group, sara, "live")
            assert await server.until(lambda: inbox.texts) == ["live"]
        server.faults.clear()
        async with connected(server, inbox):
            await server.until(lambda: "missed" in inbox.texts)

    async def test_overflow_drops_nothing(self, server, group, sara, inbox, platform, monkeypatch):
        monkeypatch.setattr(backlog, "CAPACITY", 20)
        inbox.open.clear()
        sent = [server.post(group, sara, str(n)) for n in range(300)]
        server.edit(sent[0], "edited")
        await server.settled()
        assert not server.called("history")

        inbox.open.set()
        await server.until(lambda: "edited" in inbox.texts)
        assert inbox.texts == [*map(str, range(300)), "edited"]

    @pytest.mark.parametrize("resume", [True, False])
    async def test_a_dropped_gateway_loses_nothing(
        self, server, group, sara, inbox, monkeypatch, resume
    ):
        monkeypatch.setattr(client, "IDENTIFY_INTERVAL", 0)
        async with connected(server, inbox):
            server.gateway.drop(resume=resume)
            server.post(group, sara, "meanwhile")
            assert await server.until(lambda: inbox.texts) == ["meanwhile"]
        assert len(server.gateway.identifies) == 2 - resume

    async def test_a_removal_while_away_is_noticed(self, server, group, inbox):
        async with connected(server, inbox):
            assert inbox.events == [Joined(group.id, group.title, group.channel.id)]
        server.remove_bot(group)
        for _ in range(2):
            async with connected(server, inbox):
                assert inbox.of(Left) == [Left(group.id)]


class TestActing:
    async def test_each_refusal_is_told_apart(self, server, group, sara, platform):
        def mute(user):
            return refusal_of(platform.mute(group.id, user.id, time.time() + HOUR, "why"))

        server.outrank(group, sara)
        assert await mute(sara) is Refusal.OUTRANKED
        assert await mute(server.join(group, "Admin", "administrator")) is Refusal.OUTRANKED
        assert await mute(server.user("Hook", kind="alias")) is Refusal.NOT_A_MEMBER
        server.set_rights(group, server.bot, "delete")
        await server.settled()
        assert await mute(server.join(group, "Omar")) is Refusal.NO_RIGHT
        hello = platform.send(Place(sara.id, private=True), Post(("hello",)))
        assert await refusal_of(hello) is Refusal.UNREACHABLE

    @pytest.mark.parametrize("fault", ["error", "timeout"])
    async def test_an_outage_is_transient(self, server, group, platform, fault):
        server.faults.script("send", fault)
        with pytest.raises(TransientError):
            await platform.send(Place(group.channel.id), Post(("hello",)))

    async def test_a_timeout_is_cut_to_what_discord_allows(self, group, sara, platform):
        until = await platform.mute(group.id, sara.id, time.time() + 90 * DAY, "ش" * 600)
        assert until == group.muted_until(sara) == pytest.approx(time.time() + 28 * DAY, abs=HOUR)
        assert (await platform.restriction(group.id, sara.id)).until == until
        await platform.unmute(group.id, sara.id, "")
        assert await platform.restriction(group.id, sara.id) is None

    async def test_a_ban_purges_nothing(self, server, group, sara, platform):
        message = server.post(group, sara, "مرحبا")
        await platform.ban(group.id, sara.id, "why")
        assert group.banned(sara)
        assert not message.deleted
        for _ in range(2):
            await platform.unban(group.id, sara.id, "why")
        assert not group.banned(sara)

    async def test_old_messages_are_left_out_of_a_bulk_delete(self, server, group, sara, platform):
        server.guilds[group.id].joined -= 30 * DAY
        messages = [server.post(group, sara, "نص", at=time.time() - n * DAY) for n in (20, 1, 0)]
        for _ in range(2):
            await platform.delete(group.channel.id, [message.id for message in messages])
        assert all(message.deleted for message in messages)
        assert [call.method for call in server.called("delete")] == ["bulk_delete", "delete"] * 2

    async def test_its_own_posts_go_without_manage_messages(self, server, group, platform):
        server.set_rights(group, server.bot)
        ids = [await platform.send(Place(group.channel.id), Post((text,))) for text in "ab"]
        await platform.delete(group.channel.id, ids)
        assert [post.deleted for post in server.posts] == [True, True]

    async def test_a_review_channel_must_be_closed_to_members(self, server, group, sara, platform):
        server.role(group, "verified", sara)
        staff = server.staff_room(group)
        places = {
            staff: True,
            server.channel(group, "thread", parent=staff): True,
            group.channel: False,
            server.channel(group, staff=True, readers=("verified",)): False,
        }
        await server.settled()
        for channel, closed in places.items():
            assert await platform.may_review_in(group.id, Place(channel.id), None) == closed
        assert not await platform.may_review_in(group.id, Place(staff.id), sara.id)

    async def test_moderators_are_known_once_they_write(self, server, group, platform):
        current, former = (server.join(group, name, "ban") for name in ("Current", "Former"))
        for moderator in (current, former):
            server.post(group, moderator, "مرحبا")
        await server.settled()
        server.set_rights(group, former)
        assert [admin.name for admin in await platform.admins(group.id)] == ["Owner", "Current"]

    async def test_another_shards_server_is_looked_up_over_rest(self, server, group, inbox):
        other = server.group()
        server.add_bot(other)
        moderator, staff = server.join(other, "Mod", "delete"), server.staff_room(other)
        async with connected(server, inbox, shard_count=2, shard_ids=[0]) as platform:
            assert [event.chat for event in inbox.events] == [group.id]
            assert (platform.serves(group.id), platform.serves(other.id)) == (True, False)
            assert await platform.rights(other.id, moderator.id) == {Right.MEMBER, Right.DELETE}
            assert await platform.own_rights(other.id) == set(Right) - {Right.MANAGE}
            assert await platform.may_review_in(other.id, Place(staff.id), other.owner.id)


class TestPosts:
    @settings(max_examples=150, derandomize=True, deadline=None)
    @given(
        st.lists(st.sampled_from([*"\\*_~|`>#-[]() \nب", "<@1>", "https://a.b", "discord.gg/a"]))
    )
    def test_a_members_text_stays_text(self, pieces):
        text = "".join(pieces) + "@everyone"

        async def rendered():
            return render(Post((text, Spoiler(text), Bold(text))), ()).payload

        shown = markup.render(asyncio.run(rendered()), {})
        assert (shown.text, shown.spoilers) == (text * 3, [text])
        assert not shown.links
        assert not shown.pings

    @pytest.mark.parametrize("evidence", ["ب" * 100, "ب" * 3400, "*" * 3400])
    async def test_a_post_of_any_length_arrives(self, server, group, sara, platform, evidence):
        text = (Mention("Sara", sara.id), Spoiler(evidence), Link("end", "https://discord.com/x"))
        await platform.send(Place(group.channel.id), Post(text, ((Button("Why", 1, "why 2"),),)))
        (post,) = server.posts
        assert (post.pings, post.links) == ({sara.id}, ["https://discord.com/x"])
        assert post.spoilers[0].startswith(evidence[:1500])
        assert post.button("Why").data == "1 why 2"


class TestInteractions:
    async def test_a_command_is_deferred_while_the_core_is_busy(
        self, server, group, sara, inbox, platform
    ):
        role = server.role(group, "students")
        inbox.open.clear()
        options = {"reason": "spam", "duration": "2h", "role": role, "file": ("p.toml", b"12345")}
        ask = server.command(group, group.owner, "mute", member=sara, **options)
        await server.until(lambda: ask.acknowledged)
        inbox.open.set()

        (request,) = await server.until(lambda: inbox.of(Request))
        assert (request.line, request.person.id) == ("mute", sara.id)
        assert request.options == {"duration": "2h", "reason": "spam"}
        assert (request.scope, request.scope_name) == (f"role:{role.id}", "students")
        downloads = [await platform.download(request.attachment, limit) for limit in (3, 99)]
        assert downloads == [b"123", b"12345"]
        await platform.answer(request, Post(("one",), file=File("a.txt", b"a")))
        await platform.answer(request, Post(("two",)))
        assert [(it.text, it.only, it.file) for it in server.posts] == [
            ("one", group.owner, ("a.txt", b"a")),
            ("two", group.owner, None),
        ]

    async def test_a_button_outlives_a_restart_and_so_does_a_wait_for_an_answer(
        self, server, group, sara, inbox
    ):
        async with connected(server, inbox) as platform:
            post = Post(("card",), ((Button("Why", 7, "why 2"),),))
            await platform.send(Place(group.channel.id), post)
            server.command(None, sara, "help")
            await server.settled()
        async with connected(server, inbox) as platform:
            server.faults.script("acknowledge", "lost")
            server.press(server.posts[0], sara, "Why")
            await server.settled()
            command, press = inbox.of(Request)
            assert (command.chat, command.place) == (None, Place(sara.id, private=True))
            expired = replace(command, time=command.time - HOUR)
            assert await refusal_of(platform.answer(expired, post)) is Refusal.UNREACHABLE
            await platform.answer(command, Post(("help",)))
            assert (press.pressed, press.group, press.line) == (True, 7, "why 2")
            await platform.answer(press, Post(("because",)))
            await platform.answer(press, Post(("closed",)), replace=True)
        assert [(it.text, it.only, it.buttons) for it in server.posts] == [
            ("closed", None, []),
            ("help", sara, []),
            ("because", sara, []),
        ]

    async def test_an_image_can_be_reported(self, server, group, sara, inbox, platform):
        image = server.post(group, server.join(group, "Omar"), "", kind="caption")
        server.report(image, sara)
        (request,) = await server.until(lambda: inbox.of(Request))
        assert (request.line, request.subject.id) == ("report", image.id)
        await platform.answer(request, None)
        assert not any(it.thinking for it in server.interactions.by_token.values())


class TestStarting:
    async def test_the_invitation_asks_for_no_more_than_is_needed(self, server, group):
        *_, invitation = await diagnose(DiscordConfig(**server.settings))
        needed = sum(objects.PERMISSIONS[right] for right in ("delete", "restrict", "ban"))
        assert f"permissions={needed | objects.EVERYDAY & ~objects.ATTACH_FILES}" in invitation
        assert not server.gateway.identifies

    @pytest.mark.parametrize(
        ("token", "advice"),
        [("wrong", "Reset Token"), ("خطأ\nx", "Reset Token"), (None, "Message Content Intent")],
    )
    async def test_a_wrong_setup_is_explained(self, server, inbox, token, advice):
        server.message_content = False
        config = DiscordConfig(**server.settings | {"token": token or server.token})
        platform = DiscordPlatform(config)
        for attempt in (diagnose(config), platform.run(inbox, MENU)):
            with pytest.raises(InputError, match=advice):
                await attempt
        await platform.close()

    async def test_an_intent_switched_off_later_is_explained(self, server, inbox, monkeypatch):
        monkeypatch.setattr(client, "IDENTIFY_INTERVAL", 0)
        platform = DiscordPlatform(DiscordConfig(**server.settings))
        running = asyncio.create_task(platform.run(inbox, MENU))
        await server.settled()
        server.message_content = False
        server.gateway.drop(resume=False)
        with pytest.raises(InputError, match="Message Content Intent"):
            await running

    async def test_an_outage_at_start_is_waited_out(self, server, group, inbox):
        for call in ("me", "application", "gateway", "register"):
            server.faults.script(call, "error")
        async with connected(server, inbox):
            assert await server.until(lambda: server.commands)

    async def test_a_crash_loop_cannot_spend_the_last_identifies(self, server, inbox, caplog):
        server.gateway.identifies_left = 15
        platform = DiscordPlatform(DiscordConfig(**server.settings))
        running = asyncio.create_task(platform.run(inbox, MENU))
        await server.until(lambda: "connecting in 86400 s" in caplog.text)
        running.cancel()
        await asyncio.wait([running])
        await platform.close()
        assert not server.gateway.identifies
