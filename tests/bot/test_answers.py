"""What a member or an admin is told when they ask, appeal or get something wrong."""

import re

import pytest

from policies.durations import HOUR, MINUTE
from tests.bot.stage import HARMLESS, INSULT, notices, shown


def commands_in(posts):
    return set(re.findall(r"^/(\w+)", shown(*posts), re.MULTILINE))


class TestAppealing:
    @pytest.fixture
    async def appealed(self, bot, server, group, sara, owner):
        """Sara has pressed Appeal. Returns all that she has been shown."""
        await bot.sees(group, sara, INSULT)
        (why,) = await bot.press(notices(server, group, sara)[0], sara, "Why?")
        await bot.answers(server.forge(why, sara, why.button("Appeal").data))
        return shown(*server.posts_to(sara))

    async def test_the_reason_is_asked_for_and_can_be_added_once(
        self, bot, server, sara, owner, appealed
    ):
        assert "Why is it a mistake?" in appealed
        await bot.command(None, sara, "appeal", case="1", reason="كنت اتكلم عن المدرب")
        assert "كنت اتكلم عن المدرب" in shown(server.posts_to(owner)[-1])
        again = await bot.command(None, sara, "appeal", case="1", reason="Please")
        assert "cannot be appealed again" in shown(*again)

    @pytest.mark.usefixtures("appealed")
    async def test_the_next_private_message_is_the_reason(self, bot, server, sara, owner):
        await bot.sees(None, sara, "I meant the coach")
        assert "I meant the coach" in shown(server.posts_to(owner)[-1])

    @pytest.mark.usefixtures("appealed")
    async def test_a_private_message_after_the_ruling_reopens_nothing(
        self, bot, server, group, sara, owner
    ):
        await bot.press(server.posts_to(owner)[-1], owner, "Confirm")
        await bot.sees(None, sara, "All right")
        (case,) = await bot.cases(group)
        assert (case.status, case.evidence.plea) == ("confirmed", "")
        assert "cannot be appealed again" not in shown(server.posts_to(sara)[-1])

    async def test_a_private_message_answers_the_latest_question(
        self, bot, server, group, sara, owner
    ):
        await bot.sees(group, sara, INSULT)
        (why,) = await bot.press(notices(server, group, sara)[0], sara, "Why?")
        await bot.command(None, sara, "tell")
        await bot.answers(server.forge(why, sara, why.button("Appeal").data))
        await bot.sees(None, sara, "I meant the coach")
        assert "I meant the coach" in shown(server.posts_to(owner)[-1])

    @pytest.mark.usefixtures("appealed")
    async def test_a_ruling_made_before_the_reason_came_is_looked_at_again(
        self, bot, server, group, sara, owner
    ):
        await bot.press(server.posts_to(owner)[-1], owner, "Confirm")
        await bot.command(None, sara, "appeal", reason="It was a quote")
        (case,) = await bot.cases(group)
        assert (case.status, case.evidence.plea) == ("open", "It was a quote")

    async def test_an_admin_who_asks_why_sees_the_card_and_a_member_does_not(
        self, bot, server, group, sara, omar, owner
    ):
        await bot.sees(group, sara, INSULT)
        (notice,) = notices(server, group, sara)
        (card,) = await bot.press(notice, owner, "Why?")
        assert (card.only, card.spoilers) == (owner, [INSULT])
        assert card.button("Dismiss")
        assert "no case with that number" in shown(*await bot.press(notice, omar, "Why?"))


class TestHelp:
    async def test_lists_only_what_the_asker_may_use(self, bot, server, group, sara):
        members = await bot.command(group, sara, "help")
        assert len(shown(*members).splitlines()) <= 10
        assert "appeal" in commands_in(members)
        assert not {"warn", "status"} & commands_in(members)
        cleaners = await bot.command(group, server.join(group, "Cleaner", "delete"), "help")
        assert {"warn", "status"} <= commands_in(cleaners)
        assert not {"ban", "policy"} & commands_in(cleaners)

    async def test_leaves_the_group_one_post_at_most_and_then_none(self, bot, server, group):
        for _ in range(4):
            server.command(group, server.join(group, "Member"), "help")
        for _ in range(4):
            await bot.command(group, server.join(group, "Member"), "help")
        _introduction, *answers = server.posts_in(group)
        assert len(answers) <= 1
        await bot.after(HOUR)
        assert all(post.deleted for post in answers)
        assert "appeal" in commands_in(await bot.command(group, server.join(group, "Late"), "help"))


@pytest.mark.only("telegram")
async def test_help_that_only_its_asker_sees_is_given_to_each(bot, server, group, sara, omar):
    server.version = (10, 2)
    for member in (sara, omar):
        (answer,) = await bot.command(group, member, "help")
        assert answer.only is member


async def test_an_admin_without_the_right_is_told_which(bot, server, group, sara):
    admin = server.join(group, "Pinner", "pin")
    answer = shown(*await bot.command(group, admin, "ban", member=sara))
    assert re.fullmatch(r"That needs the admin right Ban (users|Members)\.", answer)


class TestBlockingWords:
    async def test_every_entry_works_or_is_refused_by_name(self, bot, server, group):
        typed = "t.me/, http, 05*, ?!, a*b"
        answer = shown(*await bot.command(group, group.owner, "words", action="block", words=typed))
        added, *refused = answer.splitlines()
        assert added.endswith(": 3")
        assert [row.split()[1] for row in refused] == ["?!.", "a*b."]
        for text in ("t.me/spam", "see http://example.com", "رقمي 0512"):
            assert (await bot.sees(group, server.join(group, "Member"), text)).deleted
        await bot.command(group, group.owner, "words", action="remove", words="t.me")
        assert not (await bot.sees(group, server.join(group, "Member"), "t.me/spam")).deleted
        assert (await bot.sees(group, server.join(group, "Member"), "0512")).deleted

    async def test_stacked_clitics_do_not_pass(self, bot, group, sara):
        await bot.command(group, group.owner, "words", action="block", words="بطيخ")
        for text in ("وبالبطيخ", "وعالبطيخ"):
            assert (await bot.sees(group, sara, f"{HARMLESS} {text}")).deleted
            await bot.after(MINUTE)

    async def test_an_imported_entry_is_refused_by_name_too(self, bot, group):
        file = ("p.toml", b'blocked_words = ["fine", "*x"]')
        answer = await bot.command(group, group.owner, "policy", action="import", file=file)
        assert "Nothing was changed. Refused: *x." in shown(*answer)


async def test_an_emoji_does_not_defeat_an_allowed_text(bot, server, group, sara, owner):
    await bot.sees(group, sara, INSULT)
    (card,) = await bot.press(notices(server, group, sara)[0], owner, "Why?")
    await bot.press(card, owner, "Always allow")
    for text in (f"{INSULT} 😂", f"🙂{INSULT}!!"):
        assert not (await bot.sees(group, sara, text)).deleted


class TestInArabic:
    @pytest.fixture
    async def bot(self, stopped_bot, group):
        await stopped_bot.start(language="ar")
        return stopped_bot

    async def test_a_policys_mistakes_hold_no_english_sentence(self, bot, group):
        mistakes = {
            b"extends = 'friends'\nsure_at = = 3": "في السطر 2",
            b"\xff\xfe": "UTF-8",
            b"blocked_words = 3": "قائمة",
            b"strikes = 3": "جدول",
            b"[strikes]\nladder = [{at = 2}, {at = 2}]": "درجتان",
            b"rules = [{name = 'a', actions = []}, {name = 'a', actions = []}]": "قاعدتان",
            b"rules = [{name = 3, actions = []}]": "نصًا",
            b"#" * 300_000: "256",
        }
        for content, expected in mistakes.items():
            file = ("p.toml", content)
            said = shown(
                *await bot.command(group, group.owner, "policy", action="import", file=file)
            )
            assert expected in said
            assert not re.search("[a-z]+ [a-z]+", said)

    async def test_a_change_to_any_key_is_described_in_words(self, bot, group, owner):
        settings = {
            "hold_banter false": "مزاحًا ← لا",
            "weights.animal 0.9": "تشبيه مهين ← 0.9",
            "insult.actions delete": "قاعدة «إهانة»: الإجراء ← حذف",
            "insult.aimed_at outsider": "موجّهة إلى ← طرف خارجي",
            "mild.confidence unsure": "ثقة منخفضة",
            "patterns.flood.within 2h": "إغراق بالتكرار: خلال ← ساعتين",
            "strikes.ladder []": "عقوبات تكرارها",
            "blocked.urgent true": "كلمة ممنوعة: تنبيه فوري ← نعم",
            "rapid_abuse.count 6": "بلا أثر",
        }
        for value in settings:
            await bot.command(group, owner, "policy", action="set", value=value)
        await bot.command(group, owner, "helpline", text="المرشدة الطلابية")
        listed = shown(*await bot.command(group, owner, "policy", action="changes"))
        assert [words for words in settings.values() if words not in listed] == []
        assert not re.search("[a-z]", listed.replace("Owner", ""))

    async def test_a_change_made_by_a_button_is_described_in_words(self, bot, group, owner):
        (panel,) = await bot.command(group, owner, "settings")
        for button in ("categories", "political", "ignore"):
            await bot.press(panel, owner, button)
        listed = shown(*await bot.command(group, owner, "policy", action="changes"))
        assert "إساءة سياسية ← تجاهل" in listed
        assert "political" not in listed
