"""A chat's own admins always see, and can undo, its use as another group's review chat."""

import pytest

from bot.outbox.alerts import MOST_CARDS
from policies.durations import DAY
from tests.bot.stage import INSULT, THREAT, shown
from tests.servers.world import RIGHTS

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


class TestAReportAgainstSomeoneInIt:
    WORDS = "كلام المشرف"

    @pytest.fixture
    def accused(self, server, group):
        return server.join(group, server.user("Accused", reachable=True), *RIGHTS)

    @pytest.fixture
    async def room(self, bot, server, group, accused):
        room = server.staff_room(group)
        await bot.link(room, group)
        await bot.command(group, accused, "alerts")
        return room

    def seen_by(self, server, user):
        posts = (post for post in server.posts if post.visible_to(user))
        return shown(*posts)

    @pytest.mark.parametrize("others", [1, MOST_CARDS + 1], ids=["cards", "rush"])
    async def test_goes_to_the_other_admins_in_private(
        self, bot, server, group, omar, accused, room, others
    ):
        owner = group.owner
        owner.reachable = True
        messages = [server.post(group, accused, self.WORDS)]
        messages += [server.post(group, omar, f"كلام العضو {n}") for n in range(others)]
        await bot.settle()
        for message in messages:
            server.report(message, server.join(group, "Reporter"))
        await bot.after(DAY)
        *alerts, digest = (post for post in server.posts_to(owner) if self.WORDS in shown(post))
        assert (len(alerts), len(digest.spoilers)) == (1, 1 + others)

        (number,) = (c.number for c in await bot.cases(group) if c.author.id == accused.id)
        rooms_digest = [post for post in server.posts if post.channel is room][-1]
        assert len(rooms_digest.spoilers) == others
        for answers in (
            await bot.command(room, owner, "cases"),
            await bot.command(room, owner, "cases", case=str(number)),
            await bot.command(room, owner, "history", member=accused),
            await bot.press(rooms_digest, owner, "Latest"),
        ):
            assert self.WORDS in shown(*answers)
        assert self.WORDS not in self.seen_by(server, accused)

    @pytest.mark.parametrize(("reporters", "wait"), [(1, DAY), (3, 0)])
    async def test_is_pointed_to_if_no_admin_can_be_written_to(
        self, bot, server, group, accused, room, reporters, wait
    ):
        message = await bot.sees(group, accused, self.WORDS)
        for _ in range(reporters):
            await bot.answers(server.report(message, server.join(group, "Reporter")))
        await bot.after(wait)
        pointer = [post for post in server.posts if post.channel is room][-1]
        assert self.WORDS in shown(*await bot.press(pointer, group.owner, "Open"))
        assert self.WORDS not in self.seen_by(server, accused)

    @telegram
    async def test_stays_out_of_it_for_a_helper_too(
        self, bot, server, group, sara, omar, owner, room
    ):
        server.join(room.group, omar)
        await bot.answers(server.report(await bot.sees(group, omar, self.WORDS), sara))
        assert self.WORDS in shown(*server.posts_to(owner))
        assert self.WORDS not in shown(*(post for post in server.posts if post.channel is room))
