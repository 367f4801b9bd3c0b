"""Where cases go, and what a moderator's ruling does."""

from datetime import UTC, datetime

import pytest

from policies.durations import DAY, HOUR, MINUTE
from tests.bot.stage import HARMLESS, HATE, INSULT, THREAT, UNSURE, in_about, notices, shown
from tests.servers.discord.objects import VIEW
from tests.servers.world import RIGHTS


def cards(posts):
    """A notice may hide a name behind a spoiler too, and is known by its button."""
    return [p for p in posts if p.spoilers and not any("Why?" in b.label for b in p.buttons)]


@pytest.fixture
def card_for(bot, server, group, sara, owner):
    """Have Sara post a text, and return the message and its card."""

    async def post(text):
        message = await bot.sees(group, sara, text)
        number = (await bot.cases(group))[-1].number
        return message, *cards(await bot.command(group, owner, "cases", case=str(number)))

    return post


class TestWhereCardsGo:
    async def test_a_card_holds_all_that_a_ruling_needs(
        self, bot, server, group, sara, omar, owner
    ):
        await bot.sees(group, omar, INSULT)
        await bot.after(MINUTE)
        threat = await bot.sees(group, omar, THREAT, reply_to=server.post(group, sara, HARMLESS))
        (card,) = cards(server.posts_to(owner))
        assert shown(card).splitlines() == [
            "Case 2 · awaiting review · 🚨 urgent",
            "Group: Group",
            f"When: {datetime.fromtimestamp(threat.time, UTC):%Y-%m-%d %H:%M} UTC",
            f"Member: Omar ({omar.id})",
            "Aimed at: Sara",
            "Category: a threat",
            "Severity: 🚨 critical (0.9) · sure",
            "Rule: danger to someone",
            "Response: delete, strike",
            "History: strikes 2, other cases 1",
            f"Text: {THREAT}",
            "See it in the chat",
        ]
        assert card.spoilers == [THREAT]
        assert card.links[0].endswith(f"/{threat.id}")

    async def test_to_the_review_chat_before_anyone(self, bot, server, group, sara, owner):
        room = server.staff_room(group)
        assert "will come here" in await bot.link(room, group)
        await bot.sees(group, sara, THREAT)
        (card,) = cards(server.posts)
        assert card.channel is room
        await bot.press(card, owner, "Ban")
        assert group.banned(sara)
        assert (card.edits, "confirmed" in card.text) == (1, True)
        (history,) = await bot.command(room, owner, "history", member=sara)
        assert history.channel is room

    async def test_never_to_a_chat_that_members_can_read(self, bot, server, group, sara):
        assert "members cannot read" in await bot.link(group.channel, group)
        await bot.sees(group, sara, THREAT)
        assert not cards(server.posts)

    async def test_only_an_admin_of_both_links_one(self, bot, server, group, sara):
        room = server.staff_room(group)
        outsider = server.join(room.group, "Outsider", "manage" if room.group != group else "pin")
        assert "will come here" not in await bot.link(room, group, outsider)
        await bot.sees(group, sara, THREAT)
        assert not cards(server.posts)

    @pytest.mark.parametrize("loss", ["unlinked", "closed to the bot"])
    async def test_without_it_to_admins_who_still_are_and_can_be_reached(
        self, bot, server, group, sara, owner, loss
    ):
        demoted, blocking = admins = [
            server.join(group, server.user("Admin", reachable=True), *RIGHTS) for _ in range(2)
        ]
        for admin in admins:
            await bot.command(group, admin, "alerts")
        room = server.staff_room(group)
        await bot.link(room, group)
        if loss == "unlinked":
            await bot.command(room, owner, "reviewchat", action="off")
        elif server.platform == "telegram":
            server.remove_bot(room.group)
        else:
            server.deny(room, VIEW)
        server.set_rights(group, demoted)
        blocking.reachable = False
        await bot.sees(group, sara, THREAT)
        assert [card.only for card in cards(server.posts)] == [owner]

    async def test_with_nobody_to_reach_a_pointer_calls_the_admins(self, bot, server, group, sara):
        await bot.sees(group, sara, THREAT)
        pointer = server.posts_in(group)[-1]
        assert pointer.pings == {group.owner.id}
        assert not any(word in pointer.text for word in (THREAT, "Sara", "threat"))
        (card,) = await bot.press(pointer, group.owner, "Open in private")
        assert (card.only, card.spoilers) == (group.owner, [THREAT])


class TestTiming:
    async def test_an_urgent_case_is_raised_once_more_unless_handled(
        self, bot, server, group, sara, omar, owner
    ):
        for member in (sara, omar):
            await bot.sees(group, member, THREAT)
        await bot.press(server.posts_to(owner)[-1], owner, "Confirm")
        await bot.restart()
        await bot.after(14 * MINUTE)
        assert len(cards(server.posts)) == 2
        for wait in (MINUTE, HOUR):
            await bot.after(wait)
            (reminder,) = cards(server.posts)[2:]
        assert "Nobody has handled this yet.\nCase 1" in shown(reminder)

    async def test_the_rest_come_once_a_day_with_the_ten_worst_first(
        self, bot, server, group, sara, owner
    ):
        for text in [UNSURE] * 11 + [f"{HATE} {INSULT}"]:
            server.post(group, server.join(group, "Member"), text)
        await bot.after(23 * HOUR)
        assert not cards(server.posts)
        await bot.after(HOUR)
        (digest,) = cards(server.posts)
        assert "Waiting for review: 12" in shown(digest)
        assert (len(digest.spoilers), digest.buttons[0].label) == (10, "12")
        await bot.after(DAY)
        assert len(cards(server.posts)) == 2

    async def test_with_nobody_to_reach_the_digest_is_a_quiet_pointer(
        self, bot, server, group, sara
    ):
        await bot.sees(group, sara, UNSURE)
        await bot.after(DAY)
        (pointer,) = server.posts_in(group)[1:]
        assert (pointer.pings, pointer.spoilers) == (set(), [])
        assert UNSURE in shown(*await bot.press(pointer, group.owner, "Open in private"))

    async def test_dismissing_the_rest_spares_what_is_urgent_reported_or_newer(
        self, bot, server, group, sara, omar, owner
    ):
        for member, text in ((sara, UNSURE), (sara, HATE), (omar, THREAT)):
            server.post(group, member, text)
        server.report(await bot.sees(group, omar, HARMLESS), sara)
        await bot.after(DAY)
        digest = server.posts_to(owner)[-1]
        await bot.sees(group, sara, UNSURE)
        await bot.press(digest, owner, "Dismiss the rest")
        await bot.press(digest, owner, "Yes")
        statuses = [case.status for case in await bot.cases(group)]
        assert statuses == ["dismissed", "closed", "open", "open", "open"]
        assert await bot.strikes(group, sara) == 1


class TestRulings:
    async def test_an_unsure_case_draws_nothing_until_it_is_confirmed(
        self, bot, server, group, sara, owner, card_for
    ):
        message, card = await card_for(UNSURE)
        assert not message.deleted
        assert not notices(server, group, sara)
        await bot.after(HOUR)
        await bot.press(card, owner, "Confirm")
        assert message.deleted
        assert await bot.strikes(group, sara) == len(notices(server, group, sara)) == 1

    async def test_muting_adds_no_second_strike_and_a_pardon_lifts_it(
        self, bot, group, sara, owner, card_for
    ):
        _, card = await card_for(HATE)
        await bot.press(card, owner, "Mute")
        assert group.muted_until(sara) == in_about(HOUR)
        assert await bot.strikes(group, sara) == 1
        await bot.press(card, owner, "Pardon")
        assert not group.muted_until(sara)
        assert await bot.strikes(group, sara) == 0

    async def test_dismissing_lifts_the_cases_own_longer_mute(
        self, bot, server, group, sara, owner, card_for
    ):
        await bot.command(
            group, owner, "policy", action="set", value='strikes.ladder [{at = 1, mute = "1d"}]'
        )
        _, card = await card_for(HATE)
        assert group.muted_until(sara) == in_about(DAY)
        assert not [button for button in card.buttons if "Mute" in button.label]
        await bot.press(card, owner, "Dismiss")
        assert not group.muted_until(sara)

    async def test_a_dismissed_message_is_not_punished_again_by_an_edit(
        self, bot, server, group, owner, card_for
    ):
        message, card = await card_for(UNSURE)
        await bot.press(card, owner, "Dismiss")
        server.edit(message, f"{UNSURE} !")
        await bot.settle()
        assert [case.status for case in await bot.cases(group)] == ["dismissed"]

    async def test_always_allow_adds_an_entry_that_words_lists_and_removes(
        self, bot, group, omar, owner, card_for
    ):
        _, card = await card_for(INSULT)
        await bot.press(card, owner, "Always allow")
        assert [button.data.split()[1] for button in card.buttons] == ["reopen"]
        assert not (await bot.sees(group, omar, INSULT)).deleted
        assert (await bot.sees(group, omar, f"{INSULT} كبير")).deleted
        assert f"1. allowed text: {INSULT}" in shown(*await bot.command(group, owner, "words"))
        await bot.command(group, owner, "words", action="remove", words="1")
        assert (await bot.sees(group, omar, INSULT)).deleted

    async def test_a_threat_can_never_be_allowed(self, bot, server, owner, card_for):
        _, card = await card_for(THREAT)
        assert not [button for button in card.buttons if "allow" in button.data]
        forged = server.forge(card, owner, card.button("Ban").data.replace("case_ban", "allow"))
        assert "cannot be put on the allow list" in shown(*await bot.answers(forged))

    async def test_stats_show_what_moderators_overturn_most(
        self, bot, server, group, owner, card_for
    ):
        for ruling in ("Dismiss", "Dismiss", "Confirm"):
            _, card = await card_for(INSULT)
            await bot.press(card, owner, ruling)
        text = shown(*await bot.command(group, owner, "stats"))
        assert "Actions: delete (3)" in text
        assert "Rules overturned most: insult (2 of 3)" in text
        assert "Terms overturned most: حمار (2)" in text
        assert "حمار" not in shown(*server.posts_in(group))
