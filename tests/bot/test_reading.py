"""Which words are judged, and as whose."""

import pytest

from tests.bot.stage import HARMLESS, INSULT, MILD, THREAT, notices, shown


async def test_an_edit_after_a_restart_is_judged_like_a_new_message(bot, server, group, sara):
    message = await bot.sees(group, sara, HARMLESS)
    await bot.restart()
    server.edit(message, INSULT)
    await bot.settle()
    assert message.deleted
    assert await bot.strikes(group, sara) == 1


async def test_an_edit_or_a_preview_raises_a_case_only_if_it_got_worse(bot, server, group, sara):
    message = await bot.sees(group, sara, MILD)
    await bot.after(60)
    server.edit(message, f"{MILD}!")
    server.preview(message)
    await bot.after(60)
    assert not message.deleted
    assert await bot.strikes(group, sara) == 0

    server.edit(message, INSULT)
    server.preview(message)
    await bot.settle()
    assert message.deleted
    assert len(await bot.cases(group)) == await bot.strikes(group, sara) == 1
    warning, deletion = (shown(post).lower() for post in notices(server, group, sara))
    assert "strike" not in warning
    assert "strike" in deletion


async def test_captions_polls_and_rich_messages_are_judged(bot, server, group, sara):
    kinds = ["caption", "poll", *["rich"] * (server.platform == "telegram")]
    messages = {kind: server.post(group, sara, INSULT, kind=kind) for kind in kinds}
    await bot.settle()
    assert [kind for kind, message in messages.items() if message.deleted] == kinds


async def test_a_forward_is_judged_and_marked_as_one(bot, group, sara, owner):
    assert (await bot.sees(group, sara, INSULT, kind="forward")).deleted
    assert "forwarded" in shown(*await bot.command(group, owner, "cases", case="1"))


async def test_a_victim_who_quotes_an_insult_is_judged_on_their_own_words(
    bot, server, group, sara, omar
):
    insult = server.post(group, omar, INSULT)
    if server.platform == "telegram":
        quote = {"text": INSULT, "position": 0}
        reply = await bot.sees(group, sara, "عيب عليك", reply_to=insult, quote=quote)
    else:
        reply = await bot.sees(group, sara, f"> {INSULT}\nعيب عليك", reply_to=insult)
    assert not reply.deleted
    assert [case.author.id for case in await bot.cases(group)] == [omar.id]


async def test_admins_are_exempt_from_when_they_are_promoted(bot, server, group, sara, omar):
    await bot.sees(group, omar, INSULT)
    server.set_rights(group, sara, "delete")
    messages = [await bot.sees(group, admin, INSULT) for admin in (sara, group.owner)]
    assert not any(message.deleted for message in messages)
    assert len(await bot.cases(group)) == 1


async def test_the_groups_own_voices_are_exempt(bot, server, group):
    channel = server.user("News", kind="alias")
    if server.platform == "telegram":
        server.post(group, group.owner, INSULT, kind="anonymous")
        server.post(group, channel, INSULT, kind="linked")
    else:
        server.post(group, channel, INSULT, flags=2)  # from a channel that the server follows
    await bot.settle()
    assert not server.called("delete")
    assert not await bot.cases(group)


async def test_a_strike_reaches_only_the_alias_that_earned_it(bot, server, group):
    rude, polite = (server.user(name, kind="alias") for name in ("Rude", "Polite"))
    insult, greeting = server.post(group, rude, INSULT), await bot.sees(group, polite, HARMLESS)
    assert (insult.deleted, greeting.deleted) == (True, False)
    assert [await bot.strikes(group, alias) for alias in (rude, polite)] == [1, 0]


@pytest.mark.only("telegram")
async def test_a_ban_reaches_the_channel_and_not_the_shared_placeholder(bot, server, group):
    rude = server.user("Rude", kind="alias")
    await bot.command(group, group.owner, "ban", reply_to=await bot.sees(group, rude, MILD))
    assert group.banned(rude)
    assert [call.method for call in server.called("ban")] == ["banChatSenderChat"]


async def test_quoting_an_insult_in_order_to_moderate_is_not_moderated(
    bot, server, group, sara, owner
):
    room = server.staff_room(group)
    await bot.link(room, group)
    await bot.sees(group, sara, THREAT)
    await bot.command(group, owner, "check", text=INSULT)
    await bot.sees(room, server.join(room.group, "Helper"), INSULT)
    assert len(server.called("delete")) == len(await bot.cases(group)) == 1


@pytest.mark.parametrize("command", ["/check", "/report", "/help", "/report@another_bot"])
async def test_a_command_is_no_way_round_the_filter(bot, group, sara, command):
    assert (await bot.sees(group, sara, f"{command} {INSULT}")).deleted


class TestWithTheShippedModel:
    @pytest.fixture
    def classifier(self, shipped_classifier):
        return shipped_classifier

    @pytest.fixture
    def survivors(self, bot, server, group):
        """Have a different member post each text, and list the texts that stay."""

        async def post(*texts):
            messages = [server.post(group, server.join(group, "Member"), text) for text in texts]
            await bot.settle()
            return [message.text for message in messages if not message.deleted]

        return post

    async def test_a_disguised_word_gets_the_plain_words_verdict(self, bot, group, survivors):
        disguises = {
            "غبي": ["غ\u200bب\u200dي", "||غبي||", "**غ**بي", "غـــبي", "غَبِيّ", "غبی", "ﻏﺒﻲ"],
            "حمار": ["حمااااار", "ح م ا ر", "ح.م.ا.ر"],
        }
        texts = [f"انت {each}" for word, others in disguises.items() for each in (word, *others)]
        assert await survivors(*texts) == []
        verdicts = {(case.rule, case.evidence.terms) for case in await bot.cases(group)}
        assert verdicts == {("insult", (word,)) for word in disguises}

    async def test_a_word_is_matched_through_its_clitics(self, survivors):
        assert await survivors("ياغبي", "انت والغبي اللي معك", "يالحماره") == []

    async def test_so_is_a_groups_own_blocked_word(self, bot, group, survivors):
        await bot.command(group, group.owner, "words", action="block", words="بطيخ")
        assert await survivors("يابطيخ", "والبطيخ", "يالبطيخه", "بطـيـخ", "مطبخ") == ["مطبخ"]

    async def test_innocent_look_alikes_draw_nothing(self, bot, group, survivors):
        texts = ["طلبت تاكسي", "طبخنا كسكس", "سلم على اختك", "ركبت الحمار في المزرعة"]
        assert await survivors(*texts) == texts
        assert not await bot.cases(group)

    async def test_an_insult_at_the_end_of_a_long_message_is_caught(self, survivors):
        harmless = "صباح الخير يا جماعة، المحاضرة اليوم في القاعة الكبيرة بعد الظهر. " * 61
        assert len(harmless) > 3_900
        assert await survivors(harmless, f"{harmless}انت حمار وغبي") == [harmless]
