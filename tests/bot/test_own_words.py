"""A member answers for their own words, and cannot pass them off as a name or a quote."""

import pytest

from policies.durations import HOUR
from tests.bot.stage import HARMLESS, INSULT, THREAT, shown
from tests.servers.telegram import objects

OBJECTION = "عيب عليك"


def entity(kind, before, text, **fields):
    offset, length = (len(each.encode("utf-16-le")) // 2 for each in (before, text))
    return {"type": kind, "offset": offset, "length": length, **fields}


class TestMentions:
    @pytest.fixture
    def khaled(self, server, group):
        return server.join(group, "خالد الحمار")

    async def test_a_rude_name_is_no_insult_but_hides_none(self, bot, group, sara, khaled):
        assert not (await bot.sees(group, sara, "شكرا 🌹 يا", mention=khaled)).deleted
        assert (await bot.sees(group, sara, INSULT, mention=khaled)).deleted
        (case,) = await bot.cases(group)
        assert (case.evidence.text, case.target.id) == (INSULT, khaled.id)

    async def test_nor_is_it_a_blocked_word_or_part_of_a_report(
        self, bot, server, group, sara, omar, khaled
    ):
        await bot.command(group, group.owner, "words", action="block", words="خالد")
        thanks = await bot.sees(group, sara, "شكرا يا", mention=khaled)
        await bot.answers(server.report(thanks, omar))
        (case,) = await bot.cases(group)
        assert (thanks.deleted, case.reported, case.offence.categories) == (False, True, ())

    @pytest.mark.only("telegram")
    @pytest.mark.parametrize("text", [INSULT, f"@{INSULT}", "الحمار"])
    async def test_other_words_linked_to_a_member_are_judged(self, bot, group, sara, khaled, text):
        link = entity("text_mention", "", text, user=objects.user(khaled))
        assert (await bot.sees(group, sara, text, entities=[link])).deleted

    @pytest.mark.only("telegram")
    async def test_a_name_chosen_in_order_to_mention_oneself_is_judged(self, bot, server, group):
        member = server.join(group, THREAT)
        assert (await bot.sees(group, member, HARMLESS, mention=member)).deleted


class TestQuotes:
    @pytest.fixture
    def says(self, bot, group):
        async def quote(author, quoted, parent=None, mark=">"):
            return await bot.sees(group, author, f"{mark} {quoted}\n{OBJECTION}", reply_to=parent)

        return quote

    async def test_part_of_a_deleted_insult_can_be_quoted_after_a_restart(
        self, bot, group, sara, omar, says
    ):
        insult = await bot.sees(group, omar, f"اسكت {INSULT}")
        await bot.restart()
        assert insult.deleted
        assert not (await says(sara, INSULT, insult)).deleted
        assert (await says(sara, THREAT, insult)).deleted

    @pytest.mark.parametrize("parent_is", ["own", "another's"])
    @pytest.mark.parametrize("mark", [">", ">>>"])
    async def test_deleting_the_parent_makes_no_threat_a_quote(
        self, bot, server, group, sara, omar, parent_is, mark
    ):
        parent = await bot.sees(group, omar if parent_is == "own" else sara, HARMLESS)
        reply = await bot.sees(group, omar, HARMLESS, reply_to=parent)
        parent.delete()
        server.edit(reply, f"{mark} {THREAT}\n{OBJECTION}")
        await bot.settle()
        assert reply.deleted

    async def test_quoting_oneself_is_saying_it_again(self, bot, server, group, sara, omar, says):
        threat = server.post(group, omar, THREAT)
        again = await says(omar, THREAT, threat)
        objection = await says(sara, THREAT, threat)
        through_her = await says(omar, THREAT, objection)
        assert (again.deleted, objection.deleted, through_her.deleted) == (True, False, True)

    async def test_without_a_reply_it_must_have_just_been_said_in_this_group(
        self, bot, server, group, sara, omar, says
    ):
        elsewhere = server.group()
        server.add_bot(elsewhere)
        await bot.sees(elsewhere, server.join(elsewhere, "Ziad"), THREAT)
        await bot.sees(group, omar, INSULT)
        assert not (await says(sara, INSULT)).deleted
        assert (await says(sara, THREAT)).deleted
        await bot.after(HOUR)
        assert (await says(sara, INSULT)).deleted

    async def test_a_third_members_insult_cannot_be_borrowed(
        self, bot, server, group, sara, omar, says
    ):
        hello = server.post(group, sara, HARMLESS)
        await bot.sees(group, omar, INSULT)
        assert (await says(server.join(group, "Ziad"), INSULT, hello)).deleted

    @pytest.mark.only("telegram")
    @pytest.mark.parametrize(("quoted", "deleted"), [(INSULT, False), (THREAT, True)])
    async def test_a_block_quote_is_checked_too(self, bot, group, sara, omar, quoted, deleted):
        insult = await bot.sees(group, omar, INSULT)
        details = {"reply_to": insult, "entities": [entity("blockquote", "😠\n", quoted)]}
        reply = await bot.sees(group, sara, f"😠\n{quoted}\n{OBJECTION}", **details)
        assert reply.deleted == deleted

    @pytest.mark.only("telegram")
    async def test_check_reads_a_message_as_the_bot_did(self, bot, group, sara, omar, owner, says):
        await bot.sees(group, omar, INSULT)
        objection = await says(sara, INSULT)
        answer = await bot.command(group, owner, "check", reply_to=objection)
        assert "Harmless" in shown(*answer)
