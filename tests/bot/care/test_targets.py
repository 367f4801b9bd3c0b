"""What the bot does for a member who is under attack."""

import pytest

from bot.domain.cases import Status
from policies.durations import DAY, HOUR, MINUTE
from tests.bot.care.script import posts_with
from tests.bot.stage import HATE, INSULT, MILD, UNSURE, in_about, shown


async def test_when_an_incident_opens_the_target_is_told_once_and_history_says_by_whom(
    bot, server, group, sara, owner
):
    sara.reachable = True
    attackers = [server.join(group, name) for name in ("Ali", "Badr", "Hadi")]
    for count, attacker in enumerate(attackers * 3):
        assert len(server.posts_to(sara)) == (count >= 3)
        await bot.sees(group, attacker, f"{INSULT} {count}", mention=sara)
        await bot.after(MINUTE)
    (told,) = map(shown, server.posts_to(sara))
    assert all(words in told for words in ("told the moderators", "/tell"))
    assert not any(words in told for words in ("Ali", "حمار"))

    history = shown(*await bot.command(group, owner, "history", member=sara))
    assert all(f"{each.name} ({each.id}), messages: 3" in history for each in attackers)


async def test_a_watching_bot_tells_the_target_nothing(bot, server, group, sara, omar, owner):
    sara.reachable = True
    await bot.command(group, owner, "pause", duration="1h")
    for count in range(3):
        await bot.sees(group, omar, f"{INSULT} {count}", mention=sara)
    assert posts_with("repeated targeting", server, owner)
    assert not server.posts_to(sara)


@pytest.mark.parametrize("aimed", [True, False])
async def test_the_sixth_deletion_in_a_minute_mutes_and_moderators_get_one_card(
    bot, server, group, sara, omar, owner, aimed
):
    for count in range(1, 7):
        assert not group.muted_until(omar)
        message = await bot.sees(group, omar, f"{HATE} {count}", mention=sara if aimed else None)
        assert message.deleted
        await bot.after(2)
    assert group.muted_until(omar) == in_about(HOUR)
    assert await bot.strikes(group, omar) == 1
    (card,) = [post for post in server.posts_to(owner) if post.spoilers]
    assert len(card.spoilers) == (3 if aimed else 6)
    assert [case.status for case in await bot.cases(group)].count(Status.OPEN) == 1


async def test_thirty_slurs_that_arrive_together_are_one_card_too(
    bot, server, group, sara, omar, owner
):
    slurs = [server.post(group, omar, f"{HATE} {count}", mention=sara) for count in range(30)]
    await bot.settle()
    assert all(slur.deleted for slur in slurs)
    assert len(server.called("mute")) == 1
    assert len([post for post in server.posts_to(owner) if post.spoilers]) == 1
    assert [case.status for case in await bot.cases(group)].count(Status.OPEN) == 1


class TestProtection:
    @pytest.fixture
    async def protected(self, bot, server, group, sara, owner):
        await bot.command(group, owner, "policy", action="set", value="friends")
        earlier = len(server.posts_in(group))
        answers = await bot.command(group, owner, "protect", member=sara, duration="2d")
        assert "under protection for 2 days" in shown(*answers)
        assert not server.posts_in(group)[earlier:]
        await bot.restart()
        return sara

    async def test_any_abuse_of_the_member_goes_at_once_until_it_ends(
        self, bot, server, group, omar, owner, protected
    ):
        assert (await bot.sees(group, omar, f"{MILD} 😂", mention=protected)).deleted
        assert not (await bot.sees(group, omar, MILD, mention=server.join(group, "Ali"))).deleted
        history = shown(*await bot.command(group, owner, "history", member=protected))
        assert "Under protection" in history
        await bot.after(2 * DAY)
        assert not (await bot.sees(group, omar, MILD, mention=protected)).deleted

    async def test_what_is_unsure_goes_to_a_moderator_at_once(
        self, bot, server, group, omar, owner, protected
    ):
        assert not (await bot.sees(group, omar, UNSURE, mention=protected)).deleted
        assert posts_with("urgent", server, owner)

    async def test_only_a_moderator_can_end_it(self, bot, group, omar, owner, protected):
        await bot.command(group, omar, "protect", member=protected, duration="off")
        assert (await bot.sees(group, omar, MILD, mention=protected)).deleted
        await bot.command(group, owner, "protect", member=protected, duration="off")
        assert not (await bot.sees(group, omar, MILD, mention=protected)).deleted


async def test_whole_insults_in_quick_succession_are_not_pieces_of_one(
    bot, server, group, sara, omar
):
    sara.reachable = True
    insults = [MILD, HATE, INSULT]
    hers = server.post(group, sara, "متى موعد التسليم؟")
    for insult in insults:
        await bot.sees(group, omar, insult, reply_to=hers)
    assert [case.evidence.text for case in await bot.cases(group)] == insults
    assert posts_with("told the moderators", server, sara)
