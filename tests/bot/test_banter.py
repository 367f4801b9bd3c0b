"""An insult that may be a joke waits to see how it is taken, on both platforms."""

import json

import pytest

from policies.durations import DAY, HOUR
from tests.bot.stage import HARMLESS, HATE, INSULT, MILD, THREAT, UNSURE, notices, shown

TEASE = f"{INSULT} 😂"
LAUGH = "ههههه"
OBJECTION = "مش مضحك +objection"


@pytest.fixture
def say(bot, group):
    """Post half a minute after the last message, so that no two are read together."""

    async def post(author, text, reply_to=None):
        bot.clock.advance(31)
        return await bot.sees(group, author, text, reply_to=reply_to)

    return post


@pytest.fixture
async def hello(say, sara):
    return await say(sara, HARMLESS)


@pytest.fixture
def card_of(bot, group, owner):
    async def read(number):
        card, *_ = await bot.command(group, owner, "cases", case=str(number))
        return card

    return read


async def test_a_tease_that_gets_a_laugh_lapses_and_its_text_is_erased(
    bot, server, group, sara, omar, say, hello
):
    tease = await say(omar, TEASE, hello)
    await say(sara, LAUGH)
    await bot.after(DAY)
    assert not tease.deleted
    assert notices(server, group, omar) == []
    (case,) = await bot.cases(group)
    assert (case.offence.hold, case.evidence.text) == ("lapsed", "")


async def test_an_unsure_insult_leaves_the_queue_if_its_target_laughs(
    bot, server, group, sara, omar, say, hello
):
    insult = await say(omar, UNSURE, hello)
    assert [case.status for case in await bot.cases(group)] == ["open"]
    await say(sara, LAUGH)
    assert [(case.status, case.evidence.text) for case in await bot.cases(group)] == [("noted", "")]
    await bot.answers(server.report(insult, sara))
    assert [case.status for case in await bot.cases(group)] == ["open"]


async def test_two_unsure_insults_are_both_deleted_for_one_strike(bot, group, omar, say, hello):
    insults = [await say(omar, text, hello) for text in (UNSURE, f"{INSULT} p=0.7")]
    assert [each.deleted for each in insults] == [True, True]
    assert await bot.strikes(group, omar) == 1


async def test_friends_can_trade_plain_insults_once_one_has_begun_in_fun(
    bot, group, sara, omar, say, hello
):
    last = await say(omar, TEASE, hello)
    for author in (sara, omar) * 4:
        last = await say(author, INSULT, last)
    assert not any(case.offence.actions for case in await bot.cases(group))


@pytest.mark.parametrize("restart", [False, True])
async def test_an_objection_has_it_acted_on(
    bot, server, group, sara, omar, owner, say, hello, card_of, restart
):
    tease = await say(omar, TEASE, hello)
    assert not tease.deleted
    if restart:
        await bot.restart()
    objection = await say(sara, OBJECTION)
    assert (tease.deleted, objection.deleted) == (True, False)
    assert await bot.strikes(group, omar) == 1
    assert len(notices(server, group, omar)) == 1
    assert "held, then Sara objected" in shown(await card_of(1))
    assert (await say(omar, TEASE, hello)).deleted


async def test_a_reply_hours_later_still_counts_but_an_unrelated_complaint_does_not(
    bot, sara, omar, say, hello
):
    tease = await say(omar, TEASE, hello)
    await bot.after(3 * HOUR)
    await say(sara, OBJECTION)
    assert not tease.deleted
    await say(sara, OBJECTION, tease)
    assert tease.deleted


async def test_only_the_target_decides(bot, server, group, sara, omar, say, hello):
    huda = server.join(group, "Huda")
    tease = await say(omar, TEASE, hello)
    await say(huda, LAUGH, tease)
    await say(huda, OBJECTION, tease)
    huda.reachable = sara.reachable = True
    assert "nobody will learn" in shown(*await bot.answers(server.report(tease, huda)))
    assert not tease.deleted
    assert "may guess" in shown(*await bot.answers(server.report(tease, sara)))
    assert tease.deleted
    assert await bot.strikes(group, omar) == 1


async def test_an_admin_can_be_the_target(group, omar, say):
    tease = await say(omar, TEASE, await say(group.owner, HARMLESS))
    await say(group.owner, OBJECTION)
    assert tease.deleted


async def test_laughter_buys_a_bully_one_wait(bot, group, omar, say, hello, card_of):
    first = await say(omar, TEASE, hello)
    second = await say(omar, TEASE, hello)
    assert (first.deleted, second.deleted) == (True, True)
    assert await bot.strikes(group, omar) == 1
    assert "held, then it went on one-sided" in shown(await card_of(1))
    await say(omar, TEASE, hello)
    assert (await bot.cases(group))[-1].offence.patterns == ("repeated_targeting",)


async def test_others_joining_in_ends_the_wait(bot, server, group, say, hello):
    teases = [await say(server.join(group, name), TEASE, hello) for name in ("A", "B", "C")]
    assert all(tease.deleted for tease in teases)
    assert (await bot.cases(group))[-1].offence.patterns == ("pile_on",)


@pytest.mark.parametrize("text", [INSULT, f"{THREAT} 😂", f"{HATE} 😂"])
async def test_a_plain_insult_a_threat_and_a_slur_are_never_held(omar, say, hello, text):
    assert (await say(omar, text, hello)).deleted


async def test_strict_holds_nothing(stopped_bot, group, sara, omar):
    await stopped_bot.start(policy={"extends": "strict"})
    assert (await stopped_bot.sees(group, omar, TEASE, mention=sara)).deleted


async def test_a_victims_protest_draws_nothing_and_a_retort_no_strike(
    bot, server, group, sara, omar, say, hello
):
    insult = await say(omar, INSULT, hello)
    await say(sara, MILD, insult)
    assert notices(server, group, sara) == []
    assert (await say(sara, f"{INSULT} {MILD}", insult)).deleted
    assert (await bot.strikes(group, sara), await bot.strikes(group, omar)) == (0, 1)


async def test_check_says_why(bot, group, owner):
    checked = shown(*await bot.command(group, owner, "check", text=TEASE))
    assert "held, because it looks playful" in checked


@pytest.mark.only("telegram")
async def test_check_in_reply_tells_what_became_of_a_message(
    bot, group, sara, omar, owner, say, hello
):
    tease = await say(omar, TEASE, hello)
    await say(sara, LAUGH)
    checked = shown(*await bot.command(group, owner, "check", reply_to=tease))
    assert "held, then Sara laughed" in checked


class TestModerators:
    @pytest.mark.parametrize("text", [MILD, TEASE])
    async def test_dismissing_an_incident_ends_it(
        self, bot, server, group, sara, omar, owner, say, hello, text
    ):
        for _ in range(3):
            await say(omar, text, hello)
        await bot.press(server.posts_to(owner)[-1], owner, "Dismiss")
        alerts = len(server.posts_to(owner))
        await bot.restart()
        later = [await say(omar, text, hello) for _ in range(3)]
        assert not any(message.deleted for message in later)
        assert len(server.posts_to(owner)) == alerts
        assert group.muted_until(omar) is None

        await say(sara, OBJECTION, later[-1])
        for _ in range(3):
            await say(omar, text, hello)
        assert len(server.posts_to(owner)) > alerts

    @pytest.fixture
    async def friends(self, bot, sara, omar, owner, say, hello, card_of):
        sara.reachable = True
        await say(omar, INSULT, hello)
        return await bot.press(await card_of(1), owner, "They are friends")

    async def test_friends_may_insult_but_not_threaten(
        self, bot, server, group, sara, omar, say, hello, friends
    ):
        assert await bot.strikes(group, omar) == 0
        assert "/unfriend" in shown(*server.posts_to(sara))
        await bot.restart()
        assert not any([(await say(omar, INSULT, hello)).deleted for _ in range(5)])
        assert (await say(omar, THREAT, hello)).deleted

    async def test_friends_teasing_makes_no_unsure_threat_sure(self, omar, say, hello, friends):
        await say(omar, INSULT, hello)
        assert not (await say(omar, f"{THREAT} p=0.5", hello)).deleted

    async def test_a_friend_can_still_object(self, sara, omar, say, hello, friends):
        insult = await say(omar, INSULT, hello)
        await say(sara, OBJECTION)
        assert insult.deleted

    @pytest.mark.parametrize("by", ["sara", "omar", "erasure", "moderator"])
    async def test_the_mark_can_be_ended(
        self, bot, server, group, sara, omar, owner, say, hello, card_of, friends, by
    ):
        await bot.command(group, server.join(group, "Huda"), "unfriend", member=sara)
        assert not (await say(omar, INSULT, hello)).deleted
        await say(sara, LAUGH)
        await bot.after(HOUR)
        if by == "moderator":
            await bot.press(await card_of(1), owner, "not friends")
        elif by == "erasure":
            question, *_ = await bot.command(group, sara, "forgetme")
            await bot.press(question, sara, "Erase")
        else:
            await bot.command(group, {"sara": sara, "omar": omar}[by], "unfriend")
        assert (await say(omar, INSULT, hello)).deleted

    async def test_mydata_lists_the_mark(self, bot, group, sara, omar, friends):
        answer, *_ = [post for post in await bot.command(group, sara, "mydata") if post.file]
        assert json.loads(answer.file[1])["friends"] == [{"group": group.title, "member": omar.id}]


async def test_a_group_can_have_the_old_strictness_back(bot, group, omar, owner, say):
    rant = f"{TEASE} +at_third_party"
    assert not (await say(omar, rant)).deleted
    for value in ("hold_banter false", "insult.aimed_at member outsider identity writer"):
        await bot.command(group, owner, "policy", action="set", value=value)
    assert (await say(omar, rant)).deleted
    assert (await say(omar, TEASE)).deleted


async def test_an_answer_is_not_punished_when_it_is_delivered_again_as_an_edit(
    bot, server, sara, omar, say
):
    await say(sara, "ما اسم هذا الحيوان +question")
    answer = await say(omar, "حمار")
    await bot.after(HOUR)
    server.edit(answer, answer.text)
    await bot.settle()
    assert not answer.deleted
    server.edit(answer, INSULT)
    await bot.settle()
    assert answer.deleted
