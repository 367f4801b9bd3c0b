"""Abuse that no single text shows: pieces of a word, emoji, stickers and reactions."""

import pytest

from tests.bot.stage import HARMLESS, INSULT, notices, shown


@pytest.fixture
async def photo(bot, group, sara):
    return await bot.sees(group, sara, HARMLESS)


@pytest.fixture(params=["text", "sticker", "reaction"])
def gesture(request, bot, server, group):
    """Aim an emoji at a message, and return something that says whether it was removed."""

    async def send(member, emoji, at):
        bot.clock.advance(31)
        if request.param == "reaction":
            sent = server.react(at, member, emoji)
        else:
            sent = server.post(group, member, emoji, reply_to=at, kind=request.param)
        await bot.settle()
        return sent

    return send


@pytest.mark.parametrize("pieces", [["يا", "ح", "مار"], ["انت حم", "ار"], ["يا", "حمار"]])
async def test_all_the_pieces_of_an_insult_go_for_one_strike(bot, server, group, omar, pieces):
    greeting = server.post(group, omar, HARMLESS)
    sent = [await bot.sees(group, omar, piece) for piece in pieces]
    assert [message.deleted for message in (greeting, *sent)] == [False] + [True] * len(pieces)
    assert await bot.strikes(group, omar) == 1


async def test_slow_pieces_or_two_members_pieces_are_not_joined(bot, group, sara, omar):
    await bot.sees(group, omar, "حم")
    await bot.sees(group, sara, "ار")
    await bot.sees(group, omar, "حم")
    await bot.after(120)
    await bot.sees(group, omar, "ار")
    assert await bot.cases(group) == []


async def test_one_rude_emoji_draws_nothing_and_a_campaign_is_stopped(
    bot, server, group, omar, owner, photo, gesture
):
    before = len(server.posts_to(owner))
    sent = [await gesture(omar, emoji, photo) for emoji in "🖕🐄"]
    assert len(server.posts_to(owner)) == before

    sent += [await gesture(omar, "🐷", photo) for _ in range(3)]
    assert [each.deleted for each in sent] == [False, False, True, True, True]
    (alert,) = server.posts_to(owner)[before:]
    assert "repeated targeting" in shown(alert)
    assert "a rude emoji" in shown(alert)
    assert notices(server, group, omar) == []

    await bot.press(alert, owner, "Confirm")
    assert not photo.deleted


async def test_emoji_add_up_with_words_to_a_pile_on(bot, server, group, photo, gesture):
    first, second, third = (server.join(group, name) for name in "ABC")
    await bot.sees(group, first, INSULT, reply_to=photo)
    await gesture(second, "🐄", photo)
    assert (await gesture(third, "🐷", photo)).deleted
    assert (await bot.cases(group))[-1].offence.patterns == ("pile_on",)


async def test_kind_emoji_and_ones_own_message_are_left_alone(
    bot, group, sara, omar, photo, gesture
):
    for _ in range(4):
        await gesture(omar, "👍", photo)
        await gesture(sara, "🐷", photo)
    assert await bot.cases(group) == []


async def test_a_laughing_emoji_lets_a_tease_lapse(bot, group, sara, omar, photo, gesture):
    await gesture(sara, "🤣", await bot.sees(group, omar, f"{INSULT} 😂", reply_to=photo))
    assert [case.offence.hold for case in await bot.cases(group)] == ["lapsed"]


async def test_a_row_of_stickers_is_no_flood(bot, server, group, omar):
    for _ in range(8):
        server.post(group, omar, "😂", kind="sticker")
    await bot.settle()
    assert await bot.cases(group) == []


async def test_a_blocked_word_cannot_be_sent_in_pieces(stopped_bot, group, omar):
    await stopped_bot.start(policy={"blocked_words": ["بطيخ"]})
    sent = [await stopped_bot.sees(group, omar, piece) for piece in (HARMLESS, "بط", "يخ")]
    assert [message.deleted for message in sent] == [False, True, True]
