"""The log, whole incidents, undoing a ruling, and working through a long queue."""

import pytest

from policies.durations import HOUR, MINUTE
from tests.bot.stage import HARMLESS, HATE, INSULT, MILD, THREAT, UNSURE, in_about, shown

SUPPRESS_NOTIFICATIONS = 1 << 12


def labels(post):
    return [button.label for button in post.buttons]


async def card_of(bot, group, owner, number):
    answers = await bot.command(group, owner, "cases", case=str(number))
    return next(post for post in answers if post.only)


class TestTheLog:
    @pytest.fixture
    async def room(self, bot, server, group, clock):
        room = server.staff_room(group)
        await bot.link(room, group)
        clock.advance(MINUTE - server.post(group, group.owner, HARMLESS).time % MINUTE)
        return room

    async def test_a_minutes_actions_share_one_quiet_post(self, bot, server, group, sara, room):
        earlier = len(server.posts)
        await bot.sees(group, sara, INSULT)
        await bot.command(group, group.owner, "mute", member=server.join(group, "Omar"))
        await bot.sees(group, server.join(group, "Unsure"), UNSURE)
        await bot.after(MINUTE)
        (log,) = (post for post in server.posts[earlier:] if post.channel is room)
        assert "Case 1 · Sara · delete, warn, strike" in shown(log)
        assert "Case 2 · Omar · mute for 1 hour" in shown(log)
        assert labels(log) == ["1", "2"]
        sent = server.called("send")[-1].params
        assert sent.get("disable_notification") or sent["flags"] & SUPPRESS_NOTIFICATIONS
        (card,) = await bot.press(log, group.owner, "cases 1")
        assert card.spoilers == [INSULT]

    async def test_a_raid_is_one_post_too(self, bot, server, group, room):
        for _ in range(25):
            server.post(group, server.join(group, "Raider"), INSULT)
        await bot.after(MINUTE)
        (log,) = (post for post in server.posts if "What I have just done" in post.text)
        assert "Other cases: 5" in shown(log)
        assert labels(log)[-1] == "Latest cases"

    async def test_admins_get_none_in_private(self, bot, server, group, sara, owner):
        earlier = server.posts_to(owner)
        await bot.sees(group, sara, INSULT)
        await bot.after(2 * MINUTE)
        assert server.posts_to(owner) == earlier


class TestAnIncident:
    @pytest.fixture
    async def pile_on(self, bot, server, group, sara, owner):
        """Three members' four messages at Sara, none sure enough to be deleted, even in a row."""
        hers = server.post(group, sara, HARMLESS)
        first, *others = (server.join(group, f"Member {n}") for n in range(3))
        return [
            await bot.sees(group, member, f"{INSULT} p=0.52 {n}", reply_to=hers)
            for n, member in enumerate((first, first, *others))
        ]

    async def test_is_confirmed_at_once_with_one_strike_each(
        self, bot, server, group, sara, owner, pile_on
    ):
        card = server.posts_to(owner)[-1]
        later = await bot.sees(group, server.join(group, "Late"), UNSURE, mention=sara)
        await bot.press(card, owner, "Confirm all (4)")
        assert [message.deleted for message in pile_on] == [True] * 4
        assert [await bot.strikes(group, message.author) for message in pile_on] == [1] * 4
        assert not later.deleted  # the card had not shown it

    async def test_its_dismissal_is_undone_for_all_of_it(self, bot, group, owner, pile_on):
        before = await bot.cases(group)
        opener = next(case for case in before if case.offence.patterns)
        card = await card_of(bot, group, owner, opener.number)
        await bot.press(card, owner, "Dismiss")
        assert {case.status for case in await bot.cases(group)} == {"dismissed"}
        await bot.press(card, owner, "Undo")
        assert [case.offence for case in await bot.cases(group)] == [c.offence for c in before]

    async def test_or_one_message_of_it(self, bot, server, owner, pile_on):
        card = server.posts_to(owner)[-1]
        await bot.press(card, owner, "Only this")
        assert [message.deleted for message in pile_on] == [False, False, False, True]
        await bot.press(card, owner, "Confirm all (3)")
        assert all(message.deleted for message in pile_on)


class TestUndoing:
    async def test_a_dismissed_threat_returns_with_its_strike_and_its_reminder(
        self, bot, server, group, sara, owner
    ):
        await bot.sees(group, sara, THREAT)
        card = server.posts_to(owner)[-1]
        await bot.press(card, owner, "Dismiss")
        assert "Decided by: Owner" in shown(card)
        await bot.press(card, owner, "Undo")
        assert "awaiting review" in shown(card)
        assert "Decided by" not in shown(card)
        assert await bot.strikes(group, sara) == 1
        assert "overturned" not in shown(*await bot.command(group, owner, "stats"))
        await bot.after(15 * MINUTE)
        assert "Nobody has handled this" in shown(server.posts_to(owner)[-1])

    async def test_what_is_left_of_a_mute_returns(self, bot, server, group, sara, owner):
        await bot.command(group, owner, "mute", member=sara)
        card = await card_of(bot, group, owner, 1)
        await bot.press(card, owner, "Pardon")
        await bot.after(10 * MINUTE)
        cleaner = server.join(group, server.user("Cleaner", reachable=True), "delete")
        refusal = await bot.press(await card_of(bot, group, cleaner, 1), cleaner, "Undo")
        assert "needs the admin right" in shown(*refusal)
        await bot.press(card, owner, "Undo")
        assert group.muted_until(sara) == in_about(HOUR - 10 * MINUTE)

    async def test_always_allow_is_undone_by_whoever_may_change_the_policy(
        self, bot, server, group, sara, omar, owner
    ):
        await bot.sees(group, sara, INSULT)
        card = await card_of(bot, group, owner, 1)
        await bot.press(card, owner, "Always allow")
        cleaner = server.join(group, server.user("Cleaner", reachable=True), "delete")
        refusal = await bot.press(await card_of(bot, group, cleaner, 1), cleaner, "Undo")
        assert "needs the admin right" in shown(*refusal)
        assert not (await bot.sees(group, omar, INSULT)).deleted
        await bot.press(card, owner, "Undo")
        assert "no longer allowed" in shown(card)
        assert await bot.strikes(group, sara) == 1
        assert (await bot.sees(group, omar, f"{INSULT}!")).deleted

    async def test_a_ban_pressed_by_mistake_can_be_dismissed_after_all(
        self, bot, group, sara, owner
    ):
        await bot.sees(group, sara, HATE)
        card = await card_of(bot, group, owner, 1)
        for button in ("Ban", "Undo", "Dismiss"):
            await bot.press(card, owner, button)
        assert not group.banned(sara)
        assert await bot.strikes(group, sara) == 0


class TestALongQueue:
    @pytest.fixture
    async def queue(self, bot, server, group, owner):
        for _ in range(14):
            server.post(group, server.join(group, "Member"), UNSURE)
        await bot.settle()
        return next(post for post in await bot.command(group, owner, "cases") if post.only)

    async def test_has_pages(self, bot, owner, queue):
        first = labels(queue)
        await bot.press(queue, owner, "Next")
        assert labels(queue)[:5] == ["4", "3", "2", "1", "Previous"]
        assert "Next" not in labels(queue)
        await bot.press(queue, owner, "Previous")
        assert labels(queue) == first
        (latest,) = await bot.press(queue, owner, "Latest")
        await bot.press(latest, owner, "Next")
        assert labels(latest) == ["4", "3", "2", "1", "Previous"]

    async def test_is_cleared_only_after_a_question(self, bot, group, owner, queue):
        await bot.press(queue, owner, "Dismiss the rest")
        assert "How many: 14" in shown(queue)
        assert "not on the first page: 4" in shown(queue)
        await bot.press(queue, owner, "Back")
        assert {case.status for case in await bot.cases(group)} == {"open"}
        for button in ("Dismiss the rest", "Yes"):
            await bot.press(queue, owner, button)
        assert {case.status for case in await bot.cases(group)} == {"dismissed"}
        assert (await card_of(bot, group, owner, 1)).button("Undo")


async def test_a_reported_voice_message_is_called_that(bot, server, group, sara, omar, owner):
    await bot.answers(server.report(await bot.sees(group, omar, "", kind="voice"), sara))
    assert "Content: a voice message" in shown(server.posts_to(owner)[-1])
    assert "awaiting review: a voice message" in shown(*await bot.command(group, owner, "cases"))


async def test_an_exempt_place_is_listed_by_its_name(bot, server, group, owner):
    topic = server.topic(group, owner)
    where = {"scope": "topic"} if server.platform == "telegram" else {"channel": topic}
    await bot.command(topic, owner, "exempt", action="add", **where)
    listed = shown(*await bot.command(group, owner, "exempt"))
    assert ("topic Topic" if server.platform == "telegram" else f"channel {topic.name}") in listed


@pytest.mark.only("telegram")
async def test_a_topic_has_its_latest_name_in_a_reply_too(bot, server, group, sara, owner):
    topic = server.topic(group, owner)
    server.rename_topic(topic, owner, "Poetry")
    message = await bot.sees(topic, sara, HARMLESS)
    answers = await bot.command(topic, owner, "exempt", scope="topic", reply_to=message)
    assert "topic Poetry" in shown(*answers)


@pytest.mark.parametrize("command", ["del", "purge"])
async def test_a_command_settles_the_case_that_waited_on_its_message(
    bot, server, group, sara, omar, owner, command
):
    sara.reachable = True
    message = await bot.sees(group, omar, HARMLESS)
    await bot.sees(group, omar, f"{HARMLESS} 2")
    await bot.answers(server.report(message, sara))
    about = {"reply_to": message} if command == "del" else {"member": omar}
    await bot.command(group, owner, command, **about)
    assert message.deleted
    assert (await bot.cases(group))[0].status == "confirmed"
    assert "acted" in shown(server.posts_to(sara)[-1])


async def test_a_command_leaves_an_appeal_waiting(bot, group, sara, owner):
    message = await bot.sees(group, sara, MILD)
    await bot.command(None, sara, "appeal", case="1", reason="A joke")
    await bot.command(group, owner, "del", reply_to=message)
    assert (await bot.cases(group))[0].status == "open"
