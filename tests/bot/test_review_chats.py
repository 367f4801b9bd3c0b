"""A chat's own admins always see, and can undo, its use as another group's review chat."""

import pytest

from tests.bot.stage import INSULT, THREAT, shown

telegram = pytest.mark.only("telegram")  # on Discord, a review chat is the server's own channel


@telegram
class TestAChatLinkedByALesserAdmin:
    @pytest.fixture
    async def other(self, bot, server, group):
        """Its owner may change the first group's info, and has made that their review chat."""
        other = server.group("Elsewhere")
        server.add_bot(other)
        server.join(group, other.owner, "manage")
        assert "will come here" in await bot.link(group.channel, other)
        return other

    async def test_is_protected_again_once_that_admin_is_gone(
        self, bot, server, group, sara, other
    ):
        assert not (await bot.sees(group, sara, INSULT)).deleted
        server.leave(group, other.owner)
        assert (await bot.sees(group, sara, f"{INSULT}!")).deleted
        await bot.command(group, group.owner, "ban", member=sara)
        assert (group.banned(sara), other.banned(sara)) == (True, False)

    @pytest.mark.parametrize("anonymous", [False, True])
    async def test_its_owner_sees_that_and_ends_it(
        self, bot, server, group, sara, other, anonymous
    ):
        status = shown(*await bot.command(group, group.owner, "status"))
        assert "review chat of Elsewhere" in status
        answers = await bot.command(
            group, group.owner, "reviewchat", off="off", anonymous=anonymous
        )
        if anonymous:
            await bot.press(answers[0], group.owner, "confirm")
        assert "no longer any group's review chat" in shown(*server.posts_in(group))
        assert (await bot.sees(group, sara, INSULT)).deleted
        await bot.sees(other, server.join(other, "Ali"), THREAT)
        assert THREAT not in shown(*server.posts_in(group))

    async def test_the_other_group_cannot_stop_that(self, bot, server, group, sara, other):
        third = server.group("Third")
        server.add_bot(third)
        server.join(third, other.owner, "manage")
        await bot.link(group.channel, third, other.owner)
        server.join(other, group.owner, "delete")
        server.set_rights(third, server.bot)
        await bot.command(group, group.owner, "reviewchat", off="off")
        assert (await bot.sees(group, sara, INSULT)).deleted

    async def test_adding_the_bot_again_ends_it(self, bot, server, group, sara, other):
        server.remove_bot(group)
        server.add_bot(group)
        await bot.settle()
        assert (await bot.sees(group, sara, INSULT)).deleted

    async def test_its_members_cannot_end_it(self, bot, group, sara, other):
        refusal = await bot.command(group, sara, "reviewchat", off="off")
        assert "needs the admin right" in shown(*refusal)
        assert "review chat of Elsewhere" in shown(*await bot.command(group, group.owner, "status"))


async def test_a_listed_groups_review_chat_need_not_be_listed(stopped_bot, server, group, sara):
    bot, room = stopped_bot, server.staff_room(group)
    await bot.start(allowed_groups=[group.id])
    assert "will come here" in await bot.link(room, group)
    await bot.sees(group, sara, THREAT)
    card = next(post for post in server.posts if post.channel is room and post.spoilers)
    await bot.press(card, group.owner, "Ban")
    assert group.banned(sara)
    assert "Sara" in shown(*await bot.command(room, group.owner, "history", member=sara))


@telegram
async def test_an_unlisted_chat_gains_nothing_else(stopped_bot, server, group):
    stranger = server.group()
    server.add_bot(stranger)
    await stopped_bot.start(allowed_groups=[group.id])
    assert not await stopped_bot.command(stranger, stranger.owner, "status")
    assert "will come here" not in await stopped_bot.link(stranger.channel, group, stranger.owner)
    assert not await stopped_bot.command(stranger, stranger.owner, "help")
