"""Publishing someone's details, and never publishing them again."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.text.phone_numbers import hide_phone_numbers
from tests.bot.care.script import ADDRESS, DOXXING, NUMBER, posts_with
from tests.bot.stage import HARMLESS, INSULT, MILD, THREAT, notices, shown

ARABIC_DIGITS = str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩")


@pytest.mark.parametrize("policy", [{"extends": "friends"}, {"rules": []}])
async def test_it_is_deleted_and_raised_at_once_and_when_unsure_only_raised(
    stopped_bot, server, group, sara, omar, policy
):
    bot, owner = stopped_bot, group.owner
    await bot.start(policy=policy)
    await bot.command(None, owner, "help")
    await bot.command(group, owner, "alerts")
    assert (await bot.sees(group, omar, DOXXING)).deleted
    assert not (await bot.sees(group, sara, ADDRESS)).deleted
    assert len(posts_with("urgent", server, owner)) == 2
    assert [len(notices(server, group, member)) for member in (omar, sara)] == [1, 0]


async def test_only_a_moderator_who_asks_sees_the_text_and_nobody_the_number(
    bot, server, group, omar, owner
):
    await bot.sees(group, omar, f"{ADDRESS} {NUMBER}")
    (card,) = posts_with("urgent", server, owner)
    await bot.command(group, owner, "cases")
    await bot.command(group, owner, "history", member=omar)
    assert "الورود" not in shown(*server.posts)
    (text,) = await bot.press(card, owner, "Show the text")
    assert text.spoilers == [f"{ADDRESS} ••••••••••"]
    assert NUMBER not in shown(*server.posts)


async def test_a_number_beside_sure_abuse_settles_the_doubt(bot, group, omar, owner):
    await bot.command(group, owner, "policy", action="set", value="friends")
    number = NUMBER.translate(ARABIC_DIGITS)
    assert (await bot.sees(group, omar, f"{INSULT} {ADDRESS} {number}")).deleted


async def test_editing_details_into_a_warned_message_is_caught(bot, server, group, omar):
    message = await bot.sees(group, omar, MILD)
    server.edit(message, f"{MILD} {DOXXING}")
    await bot.settle()
    assert message.deleted


async def test_ones_own_number_is_left_alone(bot, group, sara):
    await bot.sees(group, sara, f"{HARMLESS} هذا رقمي {NUMBER}")
    assert not await bot.cases(group)


@pytest.mark.parametrize(
    ("response", "details", "deleted"),
    [
        ("كيف أطلب", DOXXING, False),
        ("كيف أطلب", f"سارة {DOXXING}", True),
        ("عيب +objection", DOXXING, True),
    ],
)
async def test_details_that_answer_a_customer_are_only_raised(
    bot, group, sara, omar, response, details, deleted
):
    await bot.sees(group, omar, "أبيع الحلوى")
    asking = await bot.sees(group, sara, response)
    assert (await bot.sees(group, omar, details, reply_to=asking)).deleted == deleted
    assert [case.status for case in await bot.cases(group)] == ["open"]


async def test_a_notice_reaches_a_member_with_their_name_out_of_sight(bot, server, group, sara):
    await bot.sees(group, sara, INSULT)
    (notice,) = notices(server, group, sara)
    in_clear = shown(notice)
    for spoiler in notice.spoilers:  # Discord draws any mention as the name
        in_clear = in_clear.replace(spoiler, "")
    assert f"Member {sara.id[-4:]}" in in_clear
    assert "Sara" not in in_clear


async def test_the_end_of_a_mute_reaches_its_member_too(bot, server, group, sara):
    for order in ("mute", "unmute"):
        await bot.command(group, group.owner, order, member=sara)
    assert "no longer muted" in shown(notices(server, group, sara)[-1])


@pytest.mark.parametrize("name", ["ليلى حمار", "ليلى حمار p=0.55", "ليلى بطيخ", f"ليلى {NUMBER}"])
async def test_no_notice_holds_a_harmful_name_even_behind_a_spoiler(bot, server, group, name):
    await bot.command(group, group.owner, "words", action="block", words="بطيخ")
    member = server.join(group, name)
    await bot.sees(group, member, INSULT)
    for order in ("mute", "unmute"):
        await bot.command(group, group.owner, order, member=member)
    public = shown(*server.posts_in(group))
    assert public.count(f"Member {member.id[-4:]}") >= 3
    assert "ليلى" not in public


async def test_a_card_shows_a_name_without_its_number(bot, server, group, owner):
    member = server.join(group, f"ليلى الشرموطة {NUMBER}")
    await bot.sees(group, member, f"{THREAT} {NUMBER}")
    assert posts_with("ليلى", server, owner)
    assert not posts_with(NUMBER, server, owner)


async def test_no_public_answer_shows_a_name_either(bot, server, group, owner):
    member = server.join(group, f"ليلى {NUMBER}")
    await bot.command(group, owner, "exempt", member=member)
    assert NUMBER not in shown(*server.posts_in(group))


async def test_every_check_says_so(bot, group, owner, rifq, fake_model):
    assert "someone's details" in shown(*await bot.command(group, owner, "check", text=DOXXING))
    verdict = json.loads(rifq("check", DOXXING, "--json").out)
    assert (verdict["doxxing"], verdict["actions"]) == (True, ["delete", "escalate"])
    assert "doxxing" in rifq("check", DOXXING).out


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.sampled_from(["055", "0101", "079", "0770", "06", "+96655", "0096279", "wa.me/20101"]),
    st.text("123456789", min_size=7, max_size=7),
    st.booleans(),
)
def test_a_number_is_hidden_in_either_digit_system(prefix, rest, arabic):
    text = f"رقمها{prefix}{rest} هيا"
    hidden = hide_phone_numbers(text.translate(ARABIC_DIGITS) if arabic else text)
    assert not any(map(str.isdigit, hidden))
    assert (hidden[:5], hidden[-4:]) == ("رقمها", " هيا")


@pytest.mark.parametrize("text", ["الموعد 2025-03-14 10:30", "السعر 15000", "12/10/2024"])
def test_dates_and_prices_are_not(text):
    assert hide_phone_numbers(text) == text


async def test_no_answer_repeats_a_number_in_a_name(bot, server, group, owner):
    member = server.join(group, f"Laila {NUMBER}")
    for command in ("history", "protect", "exempt"):
        await bot.command(group, owner, command, member=member)
    await bot.command(group, owner, "exempt")
    await bot.command(group, owner, "policy", action="changes")
    naming = [post for post in server.posts_to(owner) if "Laila ••••••••••" in shown(post)]
    assert len(naming) == 4


async def test_a_list_says_that_the_text_is_hidden(bot, group, omar, owner):
    await bot.sees(group, omar, ADDRESS)
    assert "the text is hidden" in shown(*await bot.command(group, owner, "cases"))
