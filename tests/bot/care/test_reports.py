"""Reports that carry words, and harassment that the bot cannot see."""

import pytest

from policies.durations import MINUTE
from tests.bot.care.script import DESPAIR, NUMBER, posts_with
from tests.bot.stage import HARMLESS, INSULT, shown

REASON = "هذا رقمي الحقيقي الحقوني"
STORY = "عمر يهددني في الخاص كل يوم"


async def test_a_reply_that_calls_the_admins_is_a_report_with_its_reason(
    bot, server, group, sara, omar, owner
):
    sara.reachable = True
    message = await bot.sees(group, omar, HARMLESS)
    earlier = len(server.posts_in(group))
    call = await bot.sees(group, sara, f"@admin {REASON} أنا sara {NUMBER}", reply_to=message)

    (card,) = posts_with("reported it: 1", server, owner)
    assert card.spoilers == [HARMLESS, f"{REASON} أنا … ••••••••••"]
    assert "Thank you" in shown(*server.posts_to(sara))
    assert not server.posts_in(group)[earlier:]
    assert not call.deleted
    await bot.press(card, owner, "Confirm")
    assert message.deleted
    await bot.command(None, omar, "mydata")
    (copy,) = [post.file[1].decode() for post in server.posts_to(omar) if post.file]
    assert REASON not in copy + shown(*await bot.command(None, omar, "appeal", case="1"))


@pytest.mark.parametrize("text", ["mail@admin.com", "@admin_ali", "@administrator"])
async def test_what_only_looks_like_that_is_no_report(bot, group, sara, omar, text):
    await bot.sees(group, sara, text, reply_to=await bot.sees(group, omar, HARMLESS))
    await bot.sees(group, sara, "@admin")
    assert not await bot.cases(group)


@pytest.mark.only("telegram")
async def test_a_typed_report_keeps_its_reason_and_a_link_is_not_one(
    bot, server, group, sara, omar, owner
):
    message = await bot.sees(group, omar, HARMLESS)
    await bot.command(group, sara, "report", reply_to=message, reason=REASON)
    await bot.sees(None, server.join(group, "Huda"), f"{server.link(message)} يكررها")
    assert server.posts_to(owner)[-1].spoilers == [HARMLESS, REASON, "يكررها"]


async def test_three_reporters_make_it_urgent_and_bring_a_reminder(bot, server, group, omar, owner):
    message = await bot.sees(group, omar, HARMLESS)
    first, *others = (server.join(group, name) for name in ("Ali", "Badr", "Hadi", "Ziad"))
    for reporter in (first, first, first, *others):
        await bot.answers(server.report(message, reporter))
    await bot.after(15 * MINUTE)
    cards = list(map(shown, posts_with("reported it", server, owner)))
    assert [card.partition("reported it: ")[2][0] for card in cards] == ["1", "3", "4"]
    assert ["urgent" in card for card in cards] == [False, True, True]
    assert "Nobody has handled" in cards[-1]
    assert not message.deleted


@pytest.mark.parametrize("named", [False, True])
async def test_a_member_picks_the_group_and_whether_to_be_named(
    bot, server, group, sara, owner, named
):
    for title, members in (("Chess", [sara]), ("Secret", [])):
        other = server.group(title)
        server.add_bot(other)
        for member in members:
            server.join(other, member)
    await bot.settle()
    assert "what happened" in shown(*await bot.command(None, sara, "tell"))
    await bot.sees(None, sara, STORY)
    question = server.posts_to(sara)[-1]
    assert {button.label for button in question.buttons} == {"Group", "Chess"}
    await bot.press(question, sara, "Group")
    assert not posts_with(STORY, server, owner)
    choice = question.button("With my" if named else "Without my").data
    for _ in range(2):
        await bot.answers(server.forge(question, sara, choice))

    (card,) = posts_with(STORY, server, owner)
    assert ("Sara" in shown(card), sara.id in shown(card)) == (named, named)
    assert not any("ban" in button.data or "mute" in button.data for button in card.buttons)
    assert STORY.encode() not in b"".join(f.read_bytes() for f in bot.config.data_dir.iterdir())
    earlier = len(server.posts_in(group))
    await bot.press(card, owner, "Followed up")
    assert "followed up" in shown(server.posts_to(sara)[-1])
    await bot.press(card, owner, "reopen")
    await bot.press(card, owner, "Close, with no action")
    assert "took no action" in shown(server.posts_to(sara)[-1])
    assert not server.posts_in(group)[earlier:]


@pytest.mark.parametrize("has_written", [True, False])
async def test_a_members_group_is_found_among_many(bot, server, group, monkeypatch, has_written):
    monkeypatch.setattr("bot.commands.care._MOST_GROUPS_ASKED", 1)
    chess = server.group("Chess")
    server.add_bot(chess)
    member = server.join(chess, "Huda")
    await bot.settle()
    if has_written:
        await bot.sees(chess, member, HARMLESS)
    await bot.sees(None, member, STORY)
    (answer,) = server.posts_to(member)
    searching = () if has_written else ("Look in more groups",)
    for words in ("Tell the moderators", *searching, "Chess", "Without my name"):
        await bot.press(answer, member, words)
    assert len(await bot.cases(chess)) == 1


async def test_any_private_message_can_be_passed_on(bot, server, group, sara, owner):
    await bot.sees(None, sara, STORY)
    (answer,) = server.posts_to(sara)
    assert "/privacy" not in shown(answer)
    for words in ("Tell the moderators", "Group", "Without my name"):
        await bot.press(answer, sara, words)
    assert len(posts_with(STORY, server, owner)) == 1


async def test_from_the_group_it_needs_no_picking_and_is_not_judged(
    bot, server, group, sara, owner
):
    sara.reachable = True
    earlier = len(server.posts_in(group))
    (question,) = await bot.command(group, sara, "tell", description=f"يقول لي {INSULT}")
    await bot.press(question, sara, "Without my name")
    assert posts_with(INSULT, server, owner)
    assert await bot.strikes(group, sara) == 0
    assert not server.posts_in(group)[earlier:]


async def test_despair_in_a_description_is_answered_and_urgent(bot, server, group, sara, owner):
    sara.reachable = True
    (question,) = await bot.command(group, sara, "tell", description=f"{STORY} {DESPAIR}")
    assert "findahelpline.com" in shown(question)
    await bot.press(question, sara, "With my name")
    assert "urgent" in shown(*posts_with(STORY, server, owner))


async def test_an_outsider_can_tell_a_group_nothing(bot, server, group, owner):
    outsider = server.user("Outsider")
    await bot.sees(None, outsider, STORY)
    (answer,) = server.posts_to(outsider)
    draft = answer.button("tell_draft").data.split()[-1]
    await bot.press(answer, outsider, "Tell the moderators")
    assert "couldn't find a group" in shown(answer)
    await bot.answers(server.forge(answer, outsider, f"1 tell_draft {draft} unnamed"))
    assert not await bot.cases(group)
