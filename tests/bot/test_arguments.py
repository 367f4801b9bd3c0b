"""Arguments are read by name where a platform names them, and parsed only where they were typed."""

import pytest

from bot.commands.menu import menu
from policies.durations import HOUR, WEEK
from tests.bot.stage import INSULT, in_about, shown


def test_the_menu_lists_each_handlers_parameters():
    options = {entry.name: entry.options for entry in menu()}
    assert [(it.name, it.required) for it in options["mute"]] == [
        ("member", True),
        ("duration", False),
        ("reason", False),
    ]
    assert [(it.name, it.choices) for it in options["reviewchat"]] == [("action", ("on", "off"))]


@pytest.mark.only("discord")
class TestNamedOptions:
    async def test_a_reason_is_never_read_as_a_duration(self, bot, group, sara):
        reason = "week after week of spam"
        await bot.command(group, group.owner, "mute", member=sara, reason=reason)
        assert group.muted_until(sara) == in_about(HOUR)
        assert (await bot.cases(group))[0].evidence.note == reason

    async def test_a_reason_is_never_read_as_a_case_number(self, bot, group, sara):
        await bot.sees(group, sara, INSULT)
        await bot.command(None, sara, "appeal", reason="1 word was a joke")
        assert (await bot.cases(group))[0].evidence.plea != "word was a joke"

    async def test_words_are_never_read_as_an_action(self, bot, group):
        await bot.command(group, group.owner, "words", words="block party")
        assert "no blocked" in shown(*await bot.command(group, group.owner, "words"))

    async def test_an_option_that_cannot_be_read_is_refused(self, bot, group, sara):
        for typed in ("forever", "2h or so"):
            answer = await bot.command(group, group.owner, "mute", member=sara, duration=typed)
            assert "Give a duration" in shown(*answer)
        assert "number" in shown(*await bot.command(group, group.owner, "pardon", case="last"))
        assert not await bot.cases(group)


@pytest.mark.only("telegram")
class TestTypedText:
    async def test_is_read_in_order(self, bot, group, sara):
        await bot.sees(group, group.owner, f"/mute {sara.id} week too many links")
        assert group.muted_until(sara) == in_about(WEEK)
        assert (await bot.cases(group))[0].evidence.note == "too many links"

    async def test_a_pardon_tells_a_short_id_from_a_case_number(self, bot, server, group):
        member = server.user("Early")
        del server.users[member.id]
        member.id = "5000009"
        server.users[member.id] = member
        server.join(group, member)
        for _ in range(2):
            await bot.sees(group, member, INSULT)
        await bot.sees(group, group.owner, "/pardon 5000009")
        assert "Case 2 is pardoned" in shown(*server.posts_in(group))
        assert [case.offence.void for case in await bot.cases(group)] == [False, True]
        await bot.sees(group, group.owner, "/pardon 1")
        assert await bot.strikes(group, member) == 0
