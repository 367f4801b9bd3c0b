"""The form for the reason of a report or an appeal."""

import pytest

from tests.bot.stage import HARMLESS, INSULT, shown

pytestmark = pytest.mark.only("discord")


async def test_a_reports_reason_reaches_the_card(bot, server, group, sara, omar, owner):
    ask = server.report(await bot.sees(group, omar, HARMLESS), sara)
    ask.types = "He has done this all week"
    assert "Thank you" in shown(*await bot.answers(ask))
    assert "Report" in ask.form["title"]
    assert "He has done this all week" in shown(server.posts_to(owner)[-1])


async def test_an_appeals_reason_reaches_the_card(bot, server, group, sara, owner):
    await bot.sees(group, sara, INSULT)
    (why,) = await bot.command(group, sara, "appeal", case="1")
    server.press(why, sara, "plead").types = "I meant the coach"
    await bot.settle()
    assert "I meant the coach" in shown(server.posts_to(owner)[-1])
    assert (why.edits, why.buttons) == (1, [])


class TestWhileTheFormIsOpen:
    @pytest.fixture
    async def ask(self, bot, server, group, sara, omar):
        ask = server.report(await bot.sees(group, omar, HARMLESS), sara)
        ask.types = None
        await bot.settle()
        return ask

    async def test_nothing_is_reported_yet(self, ask, bot, group):
        assert ask.acknowledged
        assert not await bot.cases(group)

    @pytest.mark.parametrize("event", ["deletion", "restart"])
    async def test_the_message_is_not_lost(self, ask, bot, server, group, event):
        if event == "deletion":
            group.channel.history[-1].delete()
        else:
            await bot.restart()
        server.interactions.submit(ask, "")
        assert "Thank you" in shown(*await bot.answers(ask))
        assert [case.evidence.text for case in await bot.cases(group)] == [HARMLESS]
