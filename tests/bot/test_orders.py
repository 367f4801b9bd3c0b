"""Deleting, kicking and banning by command, and what the member is told."""

import asyncio

import pytest

from bot.runtime.overflow import OverflowQueue
from policies.durations import DAY, HOUR, MINUTE
from tests.bot.stage import HARMLESS, INSULT, THREAT, in_about, naming, notices, shown


@pytest.fixture
async def bare_words(bot, group):
    (panel,) = await bot.command(group, group.owner, "settings")
    await bot.press(panel, group.owner, "bare word")


@pytest.mark.usefixtures("bare_words")
async def test_an_order_and_a_report_pass_a_raid_and_shield_none_of_it(
    bot, server, group, sara, omar, monkeypatch
):
    await bot.stop()
    with monkeypatch.context() as patch:
        patch.setattr(OverflowQueue, "must_wait", lambda *_: True)
        patch.setattr(OverflowQueue, "work_through", lambda *_: asyncio.Event().wait())
        await bot.launch()
        await server.settled()
        sara.reachable = True
        spam, insult = (server.post(group, omar, text) for text in (HARMLESS, INSULT))
        server.post(group, group.owner, "مسح", reply_to=spam)
        server.post(group, sara, "@admin", reply_to=insult)
        await server.until(lambda: spam.deleted and server.posts_to(sara))
        await bot.stop()
    assert not insult.deleted
    await bot.start()
    assert insult.deleted
    assert (len(await bot.cases(group)), len(server.posts_to(sara))) == (2, 1)


class TestDeleting:
    async def test_del_removes_a_message_and_gives_no_strike(self, bot, server, group, sara):
        kept, message = [await bot.sees(group, sara, f"{HARMLESS} {n}") for n in range(2)]
        ask = server.command(group, group.owner, "del", reply_to=message)
        await bot.settle()
        assert (message.deleted, kept.deleted) == (True, False)
        assert ask.message is None or ask.message.deleted
        (case,) = await bot.cases(group)
        assert (case.imposed, case.offence.strike) == (("delete",), False)
        assert not notices(server, group, sara)

    async def test_an_admins_message_goes_without_a_case(self, bot, group):
        message = await bot.sees(group, group.owner, HARMLESS)
        await bot.command(group, group.owner, "del", reply_to=message)
        assert message.deleted
        assert not await bot.cases(group)

    @pytest.mark.only("telegram")
    @pytest.mark.parametrize("command", ["warn", "mute", "kick", "ban"])
    async def test_a_typed_order_deletes_what_it_replies_to(self, bot, group, sara, command):
        message = await bot.sees(group, sara, HARMLESS)
        await bot.command(group, group.owner, command, reply_to=message)
        assert message.deleted

    @pytest.mark.usefixtures("bare_words")
    async def test_so_does_each_bare_word(self, bot, server, group):
        members = {word: server.join(group, "Member") for word in ("مسح", "تحذير", "تقييد", "طرد")}
        for word, member in members.items():
            message = await bot.sees(group, member, HARMLESS)
            await bot.sees(group, group.owner, f"{word} الجميع", reply_to=message)
            assert not message.deleted
            await bot.sees(group, group.owner, word, reply_to=message)
            assert message.deleted
        assert await bot.strikes(group, members["تحذير"]) == 1
        assert group.muted_until(members["تقييد"]) == in_about(HOUR)
        assert [word for word, member in members.items() if not group.has(member)] == ["طرد"]

    @pytest.mark.usefixtures("bare_words")
    async def test_but_not_for_an_admin_who_may_not_delete(self, bot, server, group, sara):
        message = await bot.sees(group, sara, HARMLESS)
        await bot.sees(group, server.join(group, "Guard", "restrict"), "كتم", reply_to=message)
        assert group.muted_until(sara)
        assert not message.deleted

    async def test_purge_removes_one_members_day_in_every_channel(
        self, bot, server, group, sara, omar
    ):
        old = await bot.sees(group, sara, HARMLESS)
        await bot.after(DAY + MINUTE)
        topic = server.topic(group, group.owner)
        theirs = [server.post(where, sara, f"{n}") for n, where in enumerate((group, topic, group))]
        theirs.append(server.post(group, sara, "", kind="caption"))
        other = await bot.sees(group, omar, HARMLESS)
        server.react(other, sara, "🐷")
        await bot.settle()
        answer = shown(*await bot.command(group, group.owner, "purge", member=sara))
        assert answer.endswith("deleting: 4")
        assert all(message.deleted for message in theirs)
        assert not old.deleted
        assert not other.deleted

    async def test_purge_says_what_a_restart_made_it_forget(self, bot, group, sara):
        forgotten = await bot.sees(group, sara, HARMLESS)
        await bot.after(MINUTE)
        await bot.restart()
        answer = await bot.command(group, group.owner, "purge", member=sara)
        assert "I forget messages when I restart" in shown(*answer)
        known = await bot.sees(group, sara, HARMLESS)
        await bot.after(10 * MINUTE)
        answer = await bot.command(group, group.owner, "purge", member=sara)
        assert "goes back only 10 minutes" in shown(*answer)
        assert (forgotten.deleted, known.deleted) == (False, True)


class TestRemoving:
    async def test_a_kicked_member_may_come_back(self, bot, server, group, sara):
        await bot.command(group, group.owner, "kick", member=sara)
        assert not group.has(sara)
        assert not group.banned(sara)
        assert "may join again" in shown(server.posts_in(group)[-1])

    async def test_a_kick_can_be_made_a_ban_from_its_card(self, bot, group, sara, owner):
        await bot.command(group, owner, "kick", member=sara)
        card = (await bot.command(group, owner, "cases", case="1"))[0]
        assert "Response: kick" in shown(card)
        await bot.press(card, owner, "Ban")
        await bot.after(MINUTE)
        assert group.banned(sara)

    async def test_a_kick_never_ends_a_ban(self, bot, group, sara):
        await bot.command(group, group.owner, "ban", member=sara)
        answer = await bot.command(group, group.owner, "kick", member=sara)
        assert "is not in the group" in shown(*answer)
        assert group.banned(sara)

    async def test_a_ban_with_a_length_ends_across_a_restart(self, bot, server, group, sara):
        await bot.command(group, group.owner, "ban", member=sara, duration="2h")
        assert "banned for 2 hours" in shown(server.posts_in(group)[-1])
        await bot.restart()
        await bot.after(2 * HOUR - MINUTE)
        assert group.banned(sara)
        await bot.after(2 * MINUTE)
        assert not group.banned(sara)

    async def test_it_ends_though_its_case_has_expired(self, bot, group, sara):
        await bot.command(group, group.owner, "ban", member=sara, duration="100d")
        await bot.after(99 * DAY)
        assert group.banned(sara)
        await bot.after(2 * DAY)
        assert not group.banned(sara)

    async def test_the_latest_ban_decides_when_it_ends(self, bot, group, sara, omar):
        await bot.command(group, group.owner, "ban", member=sara, duration="1h")
        await bot.command(group, group.owner, "ban", member=sara)
        await bot.command(group, group.owner, "ban", member=omar)
        await bot.command(group, group.owner, "ban", member=omar, duration="1h")
        await bot.after(2 * HOUR)
        assert (group.banned(sara), group.banned(omar)) == (True, False)


class TestTakingBack:
    async def test_cleared_strikes_no_longer_climb_the_ladder(self, bot, group, sara):
        for _ in range(2):
            await bot.sees(group, sara, INSULT)
            await bot.after(MINUTE)
        assert ": 2." in shown(*await bot.command(group, group.owner, "clearstrikes", member=sara))
        again = await bot.command(group, group.owner, "clearstrikes", member=sara)
        assert "has no strikes" in shown(*again)
        await bot.sees(group, sara, INSULT)
        assert await bot.strikes(group, sara) == 1
        assert not group.muted_until(sara)

    @pytest.mark.parametrize(("command", "state"), [("mute", "muted"), ("ban", "banned")])
    async def test_only_what_is_in_force_is_announced_as_lifted(
        self, bot, server, group, sara, command, state
    ):
        answer = await bot.command(group, group.owner, f"un{command}", member=sara)
        assert f"is not {state}" in shown(*answer)
        assert "no longer" not in shown(*server.posts)
        await bot.command(group, group.owner, command, member=sara)
        await bot.command(group, group.owner, f"un{command}", member=sara)
        assert f"is no longer {state}" in shown(naming(server, group, sara)[-1])

    @pytest.mark.parametrize(("command", "state"), [("mute", "muted"), ("ban", "banned")])
    async def test_a_late_notice_is_dropped_once_its_sanction_is_lifted(
        self, bot, server, group, sara, command, state
    ):
        server.faults.script("send", "error", times=2)
        await bot.command(group, group.owner, command, member=sara)
        await bot.command(group, group.owner, f"un{command}", member=sara)
        for _ in range(3):
            await bot.after(MINUTE)
        (post,) = naming(server, group, sara)
        assert f"is no longer {state}" in shown(post)

    async def test_a_ban_is_not_a_mute(self, bot, group, sara):
        await bot.command(group, group.owner, "ban", member=sara)
        assert "not muted" in shown(*await bot.command(group, group.owner, "unmute", member=sara))

    async def test_the_first_insult_after_an_unmute_by_hand_earns_a_strike(
        self, bot, server, group, sara
    ):
        await bot.command(group, group.owner, "mute", member=sara)
        server.restrict(group, sara, 0)
        await bot.after(MINUTE)
        await bot.sees(group, sara, INSULT)
        assert await bot.strikes(group, sara) == 1
        assert "strikes: 1" in shown(notices(server, group, sara)[-1])


class TestTellingTheMember:
    @pytest.mark.parametrize("command", ["warn", "mute"])
    async def test_a_moderators_reason_is_shown(self, bot, server, group, sara, command):
        reason = "لا تنشر ارقام الناس"
        await bot.command(group, group.owner, command, member=sara, reason=reason)
        (notice,) = notices(server, group, sara)
        assert f"Reason: {reason}" in shown(notice)
        assert reason in shown(*await bot.press(notice, sara, "Why?"))

    async def test_notices_that_pile_up_keep_their_reasons(self, bot, server, group):
        reasons = ["spam", "", "spam", "adverts", ""]
        members = [server.join(group, "Rowdy") for _ in reasons]
        server.faults.script("send", "error", times=10_000)
        for member, reason in zip(members, reasons, strict=True):
            server.command(group, group.owner, "mute", member=member, reason=reason)
        await server.until(lambda: all(map(group.muted_until, members)))
        await bot.stop()
        server.faults.clear()
        bot.clock.advance(5 * MINUTE)
        await bot.start()
        posts = [naming(server, group, member)[0] for member in members]
        assert [shown(post).partition("Reason: ")[2].split("\n")[0] for post in posts] == reasons
        assert len(set(posts)) == 3

    async def test_an_automatic_mute_gives_its_reason(self, bot, server, group, sara):
        for _ in range(3):
            await bot.sees(group, sara, INSULT)
            await bot.after(MINUTE)
        assert "1 hour.\nReason: abusive messages" in shown(notices(server, group, sara)[-1])

    async def test_a_deleted_threat_can_be_appealed(self, bot, server, group, sara):
        await bot.sees(group, sara, THREAT)
        (notice,) = notices(server, group, sara)
        (why,) = await bot.press(notice, sara, "Why?")
        assert why.button("Appeal")

    @pytest.mark.parametrize("reachable", [True, False])
    async def test_a_dismissal_reaches_a_member_who_never_appealed(
        self, bot, server, group, sara, owner, reachable
    ):
        sara.reachable = reachable
        await bot.sees(group, sara, THREAT)
        await bot.press(server.posts_to(owner)[-1], owner, "Dismiss")
        assert ("this was a mistake" in shown(*server.posts_to(sara))) == reachable
        assert ("is taken back" in shown(*notices(server, group, sara))) != reachable
