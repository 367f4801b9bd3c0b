"""Repeated harm, reports and appeals."""

import pytest

from policies.durations import HOUR, MINUTE
from tests.bot.stage import HARMLESS, INSULT, MILD, THREAT, UNSURE, notices, shown


def alerts(server, admin):
    return [post for post in server.posts_to(admin) if post.spoilers]


@pytest.fixture
def says(bot, server, group):
    """Have one member aim a text at another, a minute after the last."""

    async def say(author, text, target):
        bot.clock.advance(MINUTE)
        return await bot.sees(group, author, text, mention=target)

    return say


class TestRepeatedHarm:
    async def test_three_mild_jabs_alert_once_and_the_retort_earns_no_strike(
        self, bot, server, group, sara, omar, owner, says
    ):
        hello = server.post(group, sara, HARMLESS)
        first = await bot.sees(group, omar, f"{MILD} 1", reply_to=hello)
        await says(omar, f"{MILD} 2", sara)
        assert not alerts(server, owner)
        await bot.restart()
        third = await says(omar, f"{MILD} 3", sara)
        await says(sara, INSULT, omar)
        fourth = await says(omar, f"{MILD} 4", sara)

        (alert,) = alerts(server, owner)
        assert "repeated targeting" in shown(alert)
        assert [text[: len(MILD) + 2] for text in alert.spoilers] == [f"{MILD} {n}" for n in "312"]
        assert (first.deleted, third.deleted, fourth.deleted) == (False, True, True)
        assert [await bot.strikes(group, member) for member in (sara, omar)] == [0, 2]

    async def test_a_pile_on_of_unsure_messages_alerts_and_punishes_nobody(
        self, bot, server, group, sara, owner, says
    ):
        for name in ("Ali", "Badr", "Hadi", "Ziad"):
            await says(server.join(group, name), UNSURE, sara)
        (alert,) = alerts(server, owner)
        assert all(word in shown(alert) for word in ("pile-on", "Ali", "Badr", "Hadi"))
        assert not any(case.penalised for case in await bot.cases(group))

    async def test_friends_may_trade_insults_but_not_hound_or_threaten(
        self, bot, server, group, sara, omar, owner, says
    ):
        await bot.command(group, owner, "policy", action="set", value="friends")
        earlier = len(server.posts)
        for _ in range(4):
            await says(sara, INSULT, omar)
            await says(omar, INSULT, sara)
        assert not server.posts[earlier:]
        assert not server.called("delete")

        quiet = server.join(group, "Quiet")
        assert [(await says(omar, INSULT, quiet)).deleted for _ in range(3)] == [False, False, True]
        assert (await says(sara, THREAT, omar)).deleted
        assert len(alerts(server, owner)) == 2


class TestReports:
    @pytest.mark.parametrize(
        ("ruling", "outcome"), [("Confirm", "moderators acted"), ("Dismiss", "took no action")]
    )
    async def test_the_reporter_stays_unknown_and_hears_the_outcome(
        self, bot, server, group, sara, omar, owner, ruling, outcome
    ):
        sara.reachable = True
        message = await bot.sees(group, omar, HARMLESS, mention=sara)
        earlier = len(server.posts_in(group))
        assert "Thank you" in shown(*await bot.answers(server.report(message, sara)))
        assert not server.posts_in(group)[earlier:]
        (card,) = alerts(server, owner)
        assert "reported" in card.text

        await bot.press(card, owner, ruling)
        assert message.deleted == (ruling == "Confirm")
        assert outcome in server.posts_to(sara)[-1].text
        seen = shown(card, *server.posts_in(group)).replace(card.spoilers[0], "")
        assert "Sara" not in seen
        assert sara.id not in seen

    async def test_many_reports_of_an_image_are_one_case_and_punish_nobody(
        self, bot, server, group, omar, owner
    ):
        image = await bot.sees(group, omar, "", kind="caption")
        for _ in range(5):
            server.report(image, server.join(group, "Reporter"))
        await bot.settle()
        (case,) = await bot.cases(group)
        assert (case.author.id, case.penalised, image.deleted) == (omar.id, False, False)
        assert (
            shown(*server.posts_to(owner)).count("See it in the chat") <= 2
        )  # the first and third

    async def test_with_no_admin_to_reach_the_group_sees_nothing(self, bot, server, group, sara):
        earlier = len(server.posts_in(group))
        await bot.answers(server.report(await bot.sees(group, group.owner, HARMLESS), sara))
        assert (await bot.cases(group))[0].reported
        assert not server.posts_in(group)[earlier:]

    async def test_only_a_member_can_report(self, bot, server, group, sara, omar):
        ask = server.report(await bot.sees(group, omar, HARMLESS), sara)
        server.leave(group, sara)
        await bot.answers(ask)
        assert len(server.posts_to(sara)) == 1
        assert not await bot.cases(group)

    async def test_a_member_can_make_five_an_hour(self, bot, server, group, sara, omar):
        messages = [server.post(group, omar, f"{HARMLESS} {number}") for number in range(6)]
        for message in messages:
            server.report(message, sara)
        await bot.after(HOUR)
        assert "try again later" in server.posts_to(sara)[-1].text
        assert len(await bot.cases(group)) == 5
        assert "Thank you" in shown(*await bot.answers(server.report(messages[-1], sara)))


@pytest.mark.only("telegram")
class TestReportsOnTelegram:
    @pytest.mark.parametrize("way", ["link", "hidden forward"])
    async def test_by_link_or_from_a_hidden_account(self, bot, server, group, sara, omar, way):
        await bot.answers(server.report(await bot.sees(group, omar, HARMLESS), sara, by=way))
        (case,) = await bot.cases(group)
        assert (case.author.id, case.evidence.text) == (omar.id, HARMLESS)

    async def test_after_a_restart_a_forward_is_told_to_send_the_link(
        self, bot, server, group, sara, omar
    ):
        message = await bot.sees(group, omar, HARMLESS)
        await bot.restart()
        assert "Copy the message's link" in shown(*await bot.answers(server.report(message, sara)))
        assert "Thank you" in shown(*await bot.answers(server.report(message, sara, by="link")))

    async def test_a_link_shows_an_outsider_nothing(self, bot, server, group, omar):
        message = await bot.sees(group, omar, HARMLESS)
        answers = await bot.answers(server.report(message, server.user("Outsider"), by="link"))
        assert ["couldn't find" in post.text for post in answers] == [True]

    @pytest.mark.parametrize("replying", [True, False])
    async def test_a_typed_report_is_deleted_with_no_public_answer(
        self, bot, server, group, sara, omar, replying
    ):
        message = await bot.sees(group, omar, HARMLESS)
        ask = server.command(
            group, sara, "report", reply_to=message if replying else None, why=f"قال {INSULT}"
        )
        assert not await bot.answers(ask)
        assert ask.message.deleted
        assert [case.author.id for case in await bot.cases(group)] == [omar.id] * replying


class TestAppeals:
    async def test_from_adding_the_bot_to_a_pardon_across_a_restart(self, stopped_bot, server):
        bot, group = stopped_bot, server.group()
        owner, omar = group.owner, server.join(group, "Omar")
        owner.reachable = omar.reachable = True
        await bot.start()
        server.add_bot(group)
        await bot.settle()
        await bot.press(server.posts_in(group)[0], owner, "Send alerts")

        assert (await bot.sees(group, omar, f"{INSULT} {THREAT}")).deleted
        await bot.press(alerts(server, owner)[0], owner, "Mute")
        assert group.muted_until(omar)
        await bot.restart()

        (why,) = await bot.press(notices(server, group, omar)[-1], omar, "Why?")
        assert "What was done: delete, mute for 1 hour, strike." in shown(why)
        await bot.press(why, omar, "Appeal")
        await bot.press(alerts(server, owner)[1], owner, "Pardon")
        assert not group.muted_until(omar)
        assert await bot.strikes(group, omar) == 0
        assert "pardoned you" in server.posts_to(omar)[-1].text
        assert not any(word in shown(*server.posts_in(group)) for word in ("حمار", THREAT))

    async def test_a_muted_member_appeals_in_private_and_only_once(
        self, bot, server, group, sara, owner
    ):
        await bot.sees(group, sara, UNSURE)
        await bot.command(group, owner, "mute", member=sara)
        (listing,) = await bot.command(None, sara, "appeal")
        assert [button.label for button in listing.buttons] == ["2"]  # not the unsure one

        await bot.command(None, sara, "appeal", case="2", reason="I was quoting him")
        (card,) = alerts(server, owner)
        assert "The member says: I was quoting him" in shown(card)
        await bot.press(card, owner, "Confirm")
        assert "the decision stands" in server.posts_to(sara)[-1].text
        again = await bot.command(None, sara, "appeal", case="2", reason="Please")
        assert "cannot be appealed again" in shown(*again)
        assert len(alerts(server, owner)) == 1

    async def test_after_a_mistake_the_author_has_their_whole_text_back(
        self, bot, server, group, sara, owner
    ):
        text = f"{'قصة طويلة ' * 150}{INSULT}"
        await bot.sees(group, sara, text)
        await bot.command(None, sara, "appeal", case="1", reason="It is a story")
        await bot.press(alerts(server, owner)[0], owner, "Dismiss")
        assert "this was a mistake" in shown(*server.posts_to(sara))
        assert [post.file[1].decode() for post in server.posts_to(sara) if post.file] == [text]
