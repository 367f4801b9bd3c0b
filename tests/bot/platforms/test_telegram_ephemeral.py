"""Commands and answers that nobody else sees, on servers old and new."""

import pytest

from tests.bot.stage import HARMLESS, INSULT, shown

pytestmark = pytest.mark.only("telegram")


@pytest.fixture(params=[(10, 2), (10, 3)], ids=["10.2", "10.3"])
async def bot(request, stopped_bot, server, group):
    server.version = request.param
    await stopped_bot.start()
    server.posts.clear()
    return stopped_bot


async def test_a_typed_report_leaves_no_trace_in_the_group(bot, server, group, sara, omar):
    message = await bot.sees(group, omar, HARMLESS)
    (thanks,) = await bot.command(group, sara, "report", reply_to=message)
    assert ("Thank you" in thanks.text, thanks.only) == (True, sara)
    assert [case.reported for case in await bot.cases(group)] == [True]
    assert not server.posts_in(group)
    assert not server.called("delete")


async def test_each_ephemeral_command_is_its_own_request_and_is_not_judged(bot, group, sara, omar):
    for member in (sara, omar, sara):
        assert len(await bot.command(group, member, "report", why=INSULT)) == 1
    await bot.command(group, sara, "help", why=INSULT)
    assert not await bot.cases(group)


@pytest.mark.parametrize("from_menu", [True, False])
async def test_help_is_shown_to_the_asker_alone(bot, server, group, sara, from_menu):
    (answer,) = await bot.command(group, sara, "help", from_menu=from_menu)
    assert (answer.only, answer.channel, "/appeal" in shown(answer)) == (sara, group.channel, True)
    assert not server.called("delete")


async def test_a_bot_that_is_no_admin_still_answers(bot, server, group, sara):
    server.set_rights(group, server.bot)
    answers = [await bot.command(group, sara, "privacy", from_menu=it) for it in (True, False)]
    assert [answer.only for (answer,) in answers] == [sara, None]


async def test_its_buttons_work(bot, server, group, sara):
    await bot.sees(group, sara, INSULT)
    (listing,) = await bot.command(group, sara, "appeal")
    (why,) = await bot.press(listing, sara, "appeal 1")
    assert (why.only, why.spoilers) == (sara, [INSULT])
    (question,) = await bot.command(group, sara, "forgetme")
    before = question.text
    ask = server.press(question, sara, "erase")
    await bot.settle()
    assert (ask.acknowledged, question.text != before, question.buttons) == (True, True, [])


async def test_a_file_goes_to_the_private_chat(bot, server, group, sara):
    sara.reachable = True
    await bot.sees(group, sara, INSULT)
    await bot.command(group, sara, "mydata")
    assert [post.channel for post in server.posts if post.file] == [None]


async def test_a_server_that_ignores_the_parameter_is_given_nothing_private(
    bot, server, group, sara
):
    sara.reachable = True
    await bot.sees(group, sara, INSULT)
    server.posts.clear()
    server.version = (10, 1)
    for _ in range(2):
        await bot.command(group, sara, "appeal", case="1")
    assert [(post.text, post.deleted) for post in server.posts_in(group)] == [("…", True)]
    assert [post.spoilers for post in server.posts_to(sara)] == [[INSULT]] * 2


async def test_a_report_counts_even_if_its_answer_is_lost(bot, server, group, sara, omar):
    message = await bot.sees(group, omar, HARMLESS)
    group.channel.closed = True
    await bot.command(group, sara, "report", reply_to=message)
    assert [case.reported for case in await bot.cases(group)] == [True]


async def test_protecting_a_member_is_unseen_but_a_sanction_is_not(bot, server, group, sara):
    (answer,) = await bot.command(group, group.owner, "protect", member=sara)
    assert (answer.only, server.called("delete")) == (group.owner, [])
    assert "mute" not in server.ephemeral_commands
