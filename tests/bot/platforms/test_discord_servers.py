"""Two-factor servers, the command menu and doubled posts."""

import pytest

from policies.durations import MINUTE
from tests.bot.stage import INSULT, notices, shown

pytestmark = pytest.mark.only("discord")


class TestAServerThatRequiresTwoFactor:
    @pytest.fixture
    def group(self, server):
        group = server.group()
        group.two_factor = True
        server.add_bot(group)
        return group

    async def status(self, bot, group):
        return shown(*await bot.command(group, group.owner, "status"))

    async def test_the_cause_is_named_from_the_start_and_until_it_is_fixed(
        self, bot, server, group, sara
    ):
        assert "two-factor" in server.posts[0].text
        assert "two-factor" in await self.status(bot, group)
        assert "all the rights" not in await self.status(bot, group)
        server.owner_has_two_factor = True
        assert "all the rights" in await self.status(bot, group)
        assert (await bot.sees(group, sara, INSULT)).deleted

    async def test_a_refusal_is_believed_over_the_account(self, bot, server, group, sara):
        server.account_shows_two_factor = True
        assert not (await bot.sees(group, sara, INSULT)).deleted
        assert "could not delete a message. This server requires two-f" in shown(*server.posts)
        assert "two-factor" in await self.status(bot, group)
        assert "two-factor" in shown(*await bot.command(group, group.owner, "cases", case="1"))


@pytest.mark.parametrize("right", ["restrict", "ban", "delete", "manage"])
async def test_any_moderator_is_offered_the_commands_that_only_read(bot, server, group, right):
    held = server.guilds[group.id].permissions(server.join(group, "Moderator", right))

    def is_offered(name):
        needed = int(server.commands[name]["default_member_permissions"] or 0)
        return held & needed == needed

    assert all(map(is_offered, ("status", "history", "cases", "check", "stats", "alerts")))
    assert is_offered("ban") == (right == "ban")


async def test_a_post_whose_answer_was_lost_is_not_doubled(bot, server, group, sara):
    server.faults.script("send", "lost")
    server.post(group, sara, INSULT)
    await bot.after(MINUTE)
    assert [call.status for call in server.called("send")[-2:]] == [0, 200]
    assert len(notices(server, group, sara)) == 1
