"""A member whose own words suggest that they are in danger."""

import json

import pytest
from sqlalchemy import select

from bot.store import tables
from policies.durations import DAY, HOUR, MINUTE
from tests.bot.care.script import DESPAIR, posts_with
from tests.bot.stage import HARMLESS, INSULT, THREAT, shown

ALERT, KIND_WORDS = "may be in danger", "a bot and not a person"
OWN_RULES = {
    "blocked_words": ["حبوب"],
    "rules": [{"name": "flood", "patterns": ["flood"], "actions": ["delete", "ban"]}],
}


async def stored(bot, table):
    async with bot.service.database.transaction() as store:
        return list(await store.connection.execute(select(table)))


async def test_moderators_and_the_member_hear_in_private_and_the_group_nothing(
    bot, server, group, sara, omar, owner
):
    sara.reachable = True
    await bot.sees(group, omar, INSULT, mention=sara)
    earlier = len(server.posts_in(group))
    message = await bot.sees(group, sara, DESPAIR)

    assert not message.deleted
    assert not server.posts_in(group)[earlier:]
    (alert,) = posts_with(ALERT, server, owner)
    assert alert.spoilers == [DESPAIR]
    assert all(words in shown(alert) for words in ("Sara", "Listen without", "Targeted", "Omar"))
    (comfort,) = server.posts_to(sara)
    assert all(words in shown(comfort) for words in (KIND_WORDS, "you trust", "emergency"))
    assert "https://findahelpline.com" in comfort.links
    assert not any(map(str.isdigit, comfort.text))


async def test_no_policy_punishes_it_as_a_blocked_word_or_a_flood(stopped_bot, server, group, sara):
    sara.reachable = group.owner.reachable = True
    await stopped_bot.start(policy=OWN_RULES)
    copies = [server.post(group, sara, DESPAIR) for _ in range(8)]
    await stopped_bot.settle()
    assert not any(copy.deleted for copy in copies)
    assert not await stopped_bot.cases(group)
    assert len(posts_with(ALERT, server, group.owner)) == len(server.posts_to(sara)) == 1


async def test_a_report_of_it_opens_no_case(bot, server, group, sara, omar, owner):
    message = await bot.sees(group, sara, DESPAIR)
    assert "may need help" in shown(*await bot.answers(server.report(message, omar)))
    assert not await bot.cases(group)
    assert len(posts_with(ALERT, server, owner)) == 1


@pytest.mark.only("telegram")
@pytest.mark.parametrize("command", ["del", "warn"])
async def test_a_moderators_order_on_it_puts_none_of_it_on_record(bot, group, sara, owner, command):
    await bot.command(group, owner, command, reply_to=await bot.sees(group, sara, DESPAIR))
    (case,) = await bot.cases(group)
    assert not case.evidence.words


async def test_it_is_noticed_when_sent_in_pieces(bot, server, group, sara, owner):
    for word in DESPAIR.split():
        await bot.sees(group, sara, word)
    (alert,) = posts_with(ALERT, server, owner)
    assert alert.spoilers == [DESPAIR]


async def test_an_admin_gets_the_same_care(bot, server, group, owner):
    admin = server.join(group, server.user("Hala", reachable=True), "delete")
    await bot.command(group, admin, "alerts")
    await bot.sees(group, admin, DESPAIR)
    assert posts_with(KIND_WORDS, server, admin)
    assert [len(posts_with(ALERT, server, each)) for each in (owner, admin)] == [1, 0]


async def test_it_is_no_shield_for_a_threat_and_the_case_keeps_none_of_it(
    bot, server, group, sara, omar, owner
):
    assert (await bot.sees(group, sara, f"{DESPAIR} {THREAT}", mention=omar)).deleted
    assert posts_with(ALERT, server, owner)
    assert DESPAIR not in shown(*await bot.command(group, owner, "history", member=sara))


async def test_with_no_private_channel_the_group_sees_only_advice_and_the_alert_waits(
    bot, server, group, sara
):
    topic = server.topic(group, sara)
    earlier = len(server.posts_in(group))
    for text in (DESPAIR, f"{DESPAIR} كاملة"):
        await bot.sees(topic, sara, text)
    (advice,) = server.posts_in(group)[earlier:]
    assert (advice.channel, advice.pings) == (group.channel, {group.owner.id})
    assert not any(word in shown(advice) for word in ("Sara", "danger", "case", DESPAIR))

    group.owner.reachable = True
    await bot.press(advice, group.owner, "Send alerts")
    (alert,) = posts_with(ALERT, server, group.owner)
    assert len(alert.spoilers) == 2


async def test_a_later_message_alerts_again_and_one_reminder_follows(
    bot, server, group, sara, owner
):
    sara.reachable = True
    server.preview(await bot.sees(group, sara, DESPAIR))
    await bot.sees(group, sara, f"{DESPAIR} مع السلامة")
    await bot.restart()
    for wait in (5 * MINUTE, 15 * MINUTE, HOUR):
        await bot.after(wait)
    first, second, reminder = map(shown, posts_with(ALERT, server, owner))
    assert ("مع السلامة" in first, "مع السلامة" in second) == (False, True)
    assert ["Nobody has said" in each for each in (second, reminder)] == [False, True]
    assert len(server.posts_to(sara)) == 1


async def test_a_moderator_takes_it_on_and_erases_it(bot, server, group, sara, omar, owner):
    await bot.sees(group, sara, DESPAIR)
    (alert,) = posts_with(ALERT, server, owner)
    await bot.press(alert, owner, "reach out")
    await bot.after(HOUR)
    assert posts_with(ALERT, server, owner) == [alert]
    assert "Reaching out: Owner" in shown(alert)
    await bot.press(alert, owner, "Erase")
    assert shown(alert) == "This alert is erased."
    assert not await stored(bot, tables.concerns)


async def test_two_members_at_once_each_get_an_alert(bot, server, group, sara, omar, owner):
    for member in (sara, omar):
        member.reachable = True
        server.post(group, member, DESPAIR)
    await bot.settle()
    assert len(posts_with(ALERT, server, owner)) == 2
    assert [len(server.posts_to(member)) for member in (sara, omar)] == [1, 1]


async def test_it_is_encrypted_whole_is_in_no_record_and_goes_within_seven_days(
    bot, server, group, sara, owner
):
    await bot.sees(group, sara, DESPAIR)
    kept = b"".join(file.read_bytes() for file in bot.config.data_dir.iterdir())
    assert not any(secret.encode() in kept for secret in (DESPAIR, "Sara", sara.id))
    assert "has no cases" in shown(*await bot.command(group, owner, "history", member=sara))
    assert "Nothing has happened" in shown(*await bot.command(group, owner, "stats"))
    assert "no cases" in shown(*await bot.command(group, owner, "cases"))
    await bot.after(7 * DAY - HOUR)
    assert await stored(bot, tables.concerns)
    await bot.after(HOUR - 5 * MINUTE)
    assert not await stored(bot, tables.concerns)


async def test_the_member_can_see_and_erase_it(bot, server, group, sara):
    await bot.sees(group, sara, DESPAIR)
    await bot.command(None, sara, "mydata")
    (file,) = [post.file for post in server.posts_to(sara) if post.file]
    assert json.loads(file[1])["concerns"][0]["texts"] == [DESPAIR]
    (question,) = await bot.command(None, sara, "forgetme")
    await bot.press(question, sara, "Erase")
    assert not await stored(bot, tables.concerns)


async def test_in_private_the_same_words_get_the_same_answer_with_the_groups_helpline(
    bot, server, group, sara, omar, owner
):
    await bot.command(group, owner, "helpline", text="School counsellor https://example.org/help")
    outsider, omar.reachable = server.user("Outsider"), True
    await bot.sees(group, omar, DESPAIR)
    for user in (sara, outsider):
        await bot.sees(None, user, DESPAIR)
    for user in (omar, sara, outsider):
        (answer,) = server.posts_to(user)
        assert KIND_WORDS in shown(answer)
        assert "/privacy" not in shown(answer)
        assert ("https://example.org/help" in answer.links) == (user is not outsider)
    assert len(posts_with(ALERT, server, owner)) == 1  # what is said in private stays so

    assert "no helpline" in shown(*await bot.command(group, owner, "helpline", text="off"))
    assert "200 characters" in shown(*await bot.command(group, owner, "helpline", text="x" * 201))


async def test_check_says_so(bot, group, owner):
    answer = shown(*await bot.command(group, owner, "check", text=DESPAIR))
    assert ALERT in answer
    assert "Harmless" not in answer


@pytest.mark.usefixtures("fake_model")
class TestOffline:
    def test_check_only_escalates_under_any_policy(self, rifq, tmp_path):
        policy = tmp_path / "own.toml"
        policy.write_text('blocked_words = ["حبوب"]\nrules = []', encoding="utf-8")
        verdict = json.loads(rifq("check", DESPAIR, "--policy", policy, "--json").out)
        assert (verdict["actions"], verdict["abusive"]) == (["escalate"], False)
        assert ALERT in rifq("check", DESPAIR).out

    def test_a_replay_shows_it_unless_it_is_for_sharing(self, rifq, tmp_path):
        chat, page = tmp_path / "chat.jsonl", tmp_path / "report.html"
        rows = ({"author": "Sara", "time": 1.7e9, "text": text} for text in (HARMLESS, DESPAIR))
        chat.write_text("\n".join(map(json.dumps, rows)))
        arguments = ("simulate", chat, "--json", "--report", page, "--language", "en")
        (decision,) = json.loads(rifq(*arguments).out)["decisions"]
        assert (decision["actions"], decision["rule"]) == (["escalate"], "distress")
        assert ALERT in page.read_text()

        shared = json.loads(rifq(*arguments, "--anonymise").out)
        assert (shared["decisions"], shared["policy"]["urgent"]) == ([], 0)
        assert ALERT not in page.read_text()


@pytest.mark.only("telegram")
async def test_it_outlasts_late_news_that_the_group_has_moved(stopped_bot, server):
    bot, group = stopped_bot, server.group(basic=True)
    server.add_bot(group)
    sara, owner = server.join(group, "Sara"), group.owner
    owner.reachable = True
    await bot.start()
    with pytest.MonkeyPatch.context() as patch:
        news = []
        patch.setattr(server.updates, "add", lambda *update: news.append(update))
        server.migrate(group)
    await bot.sees(group, sara, DESPAIR)
    server.updates.add(*news[0])
    await bot.after(20 * MINUTE)

    alert, reminder = posts_with(ALERT, server, owner)
    assert reminder.spoilers == [DESPAIR]
    await bot.press(alert, owner, "reach out")
    assert "Reaching out: Owner" in shown(alert)


@pytest.mark.parametrize("command", ["check", "helpline"])
async def test_an_admins_command_is_no_cry_for_help_but_a_members_may_be(
    bot, server, group, sara, owner, command
):
    await bot.command(group, owner, command, text=DESPAIR)
    assert not posts_with(KIND_WORDS, server, owner)
    assert not await stored(bot, tables.concerns)
    await bot.sees(group, sara, f"/{command} {DESPAIR}")
    assert len(await stored(bot, tables.concerns)) == 1
