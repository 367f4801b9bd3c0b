"""The commands and buttons with which an admin tunes the bot."""

import tomllib

import pytest

from policies.durations import HOUR, MINUTE
from tests.bot.stage import HARMLESS, HATE, INSULT, MILD, THREAT, UNSURE, notices, shown


@pytest.fixture
def run(bot, group, owner):
    """Run a command as the owner, and return the answer's text."""

    async def command(name, **options):
        return shown(*await bot.command(group, owner, name, **options))

    return command


@pytest.fixture
def deletes(bot, server, group):
    """Say whether a newcomer's text is deleted."""

    async def post(text):
        return (await bot.sees(group, server.join(group, "Newcomer"), text)).deleted

    return post


async def exported(bot, group):
    answers = await bot.command(group, group.owner, "policy", action="export")
    (post,) = (post for post in answers if post.file)
    assert not post.public
    return post.file[1]


async def test_the_introductions_buttons_choose_how_to_start(bot, server, group, deletes):
    (introduction,) = server.posts_in(group)
    outcomes = []
    for choice in ("friends", "Watch first", "study group"):
        await bot.press(introduction, group.owner, choice)
        outcomes.append([await deletes(INSULT), await deletes(HATE)])
    assert outcomes == [[False, True], [False, False], [True, True]]


async def test_status_gives_the_policy_missing_rights_and_where_alerts_go(bot, server, group):
    server.set_rights(group, server.bot, "restrict", "ban")
    text = shown(*await bot.command(group, group.owner, "status"))
    assert "Policy: balanced" in text
    assert "messages" in text.lower().partition("still need")[2]
    assert "No admin gets alerts" in text
    group.owner.reachable = True
    await bot.press(server.posts_in(group)[0], group.owner, "Send alerts")
    assert "Alerts go to one admin" in shown(*await bot.command(group, group.owner, "status"))


async def test_alerts_are_promised_only_to_an_admin_who_can_be_reached(bot, server, group):
    closed = shown(*await bot.command(group, group.owner, "alerts"))
    assert "private chat" in closed or "closed to me" in closed
    group.owner.reachable = True
    assert shown(*await bot.command(group, group.owner, "alerts")).count("You will get") == 1
    assert "You will get" not in shown(*server.posts_in(group))
    await bot.command(group, group.owner, "alerts", action="off")
    assert "No admin gets alerts" in shown(*await bot.command(group, group.owner, "status"))


async def test_the_settings_panel_works_across_a_restart(bot, server, group, sara, deletes):
    (panel,) = await bot.command(group, group.owner, "settings")
    await bot.restart()
    for button in ("preset strict", "categories", "category animal", "animal ignore", "Back"):
        await bot.press(panel, group.owner, button)
    assert (await deletes(MILD), await deletes(INSULT)) == (True, False)
    await bot.press(panel, group.owner, "العربية")
    assert "✓ صارمة" in [button.label for button in panel.buttons]
    await bot.sees(group, sara, MILD)
    assert "حُذفت رسالتك" in notices(server, group, sara)[0].text


async def test_a_threshold_can_be_changed_listed_and_undone(bot, server, owner, run, deletes):
    await run("policy", action="set", value="insult.min_severity ٠٫٨")
    await run("words", action="block", words="بطيخ")
    assert "Done" in await run("policy", action="set", value="strikes.warnings ٤")
    assert "insult (insult), from high severity" in await run("policy")
    assert not await deletes(INSULT)

    changes = await run("policy", action="changes")
    assert "1. Owner, 1 minute ago: the rule “insult”: least severity → 0.8" in changes
    await bot.press(server.posts_to(owner)[-1], owner, "Undo 1")
    assert await deletes(INSULT)
    assert await deletes("بطيخ")


async def test_undo_passes_over_what_it_cannot_take_back(bot, server, group, run):
    assert "no such change" in await run("policy", action="undo")
    await run("policy", action="set", value="friends")
    await bot.link(server.staff_room(group), group)
    assert "Policy: balanced" in await run("policy", action="undo")


async def test_an_invalid_change_is_refused_with_its_reason(bot, group, run):
    before = await exported(bot, group)
    reasons = {
        "insult.min_severity huge": "rules.insult.min_severity takes a number from 0 to 1, or one",
        "insult.actions kick": "delete, warn, mute, ban, escalate",
        "insult.mute 5s": "from a minute to 28 days",
        "insults.strike true": "There is no rule insults",
        "insult.strike perhaps": "true or false",
        "strikes.expire_after soon": "takes a duration",
        "strikes.warnings 0": "must be 1 or more",
        "strikes.warnings many": "a whole number",
        "sure_at 70": "must be 1 or less",
        "sure_at high": "takes a number",
        "colour blue": "There is no setting colour",
        "blocked_words x": "expected a list",
    }
    for value, reason in reasons.items():
        answer = await run("policy", action="set", value=value)
        assert answer.startswith("Nothing was changed.")
        assert reason in answer
    for content in (b"extends = ", b"\xff\xfe", b"#" * 300_000):
        assert "Nothing was changed" in await run("policy", action="import", file=("p", content))
    assert await exported(bot, group) == before


async def test_a_mistake_is_explained_and_can_be_corrected_in_arabic(stopped_bot, group):
    await stopped_bot.start(language="ar")
    answer = await stopped_bot.command(
        group, group.owner, "policy", action="set", value="hate.min_severity x"
    )
    assert "الإعداد rules.hate.min_severity يقبل رقمًا" in shown(*answer)
    answer = await stopped_bot.command(
        group, group.owner, "policy", action="set", value="hate.min_severity عالية"
    )
    assert "تم التغيير" in shown(*answer)


async def test_an_export_can_be_edited_and_imported(bot, group, run, deletes):
    edited = 'blocked_words = ["بطيخ"]\r\n'.encode("utf-8-sig") + await exported(bot, group)
    assert "Done" in await run("policy", action="import", file=("policy.toml", edited))
    assert await deletes("بطيخ")
    await run("policy", action="set", value="strict")
    policy = tomllib.loads((await exported(bot, group)).decode())
    assert (policy["strikes"]["warnings"], policy["blocked_words"]) == (2, ["بطيخ"])


async def test_words_are_blocked_allowed_listed_and_removed(server, group, run, deletes):
    await run("words", action="block", words="بطيخ، شمام")
    await run("words", action="allow", words="حمار")
    assert [await deletes(text) for text in ("شمام", INSULT, THREAT)] == [True, False, True]
    assert "2. blocked: شمام\n3. allowed: حمار" in await run("words")
    for entry in ("2", "حمار"):
        await run("words", action="remove", words=entry)
    assert [await deletes(text) for text in ("شمام", INSULT, "بطيخ")] == [False, True, True]
    assert "بطيخ" not in shown(*server.posts_in(group))


async def test_a_member_is_exempt_until_that_is_removed(bot, group, sara, run, deletes):
    await run("exempt", action="add", member=sara)
    assert "Sara" in await run("exempt")
    assert not (await bot.sees(group, sara, INSULT)).deleted
    assert await deletes(INSULT)
    await run("exempt", action="remove", member=sara)
    assert (await bot.sees(group, sara, INSULT)).deleted


async def test_a_topic_can_be_exempt(bot, server, group, sara, deletes):
    topic = server.topic(group, sara)
    where = {"scope": "topic"} if server.platform == "telegram" else {"channel": topic}
    await bot.command(topic, group.owner, "exempt", action="add", **where)
    assert not (await bot.sees(topic, sara, INSULT)).deleted
    assert await deletes(INSULT)


async def test_a_pause_ends_by_itself_and_leaves_no_strike(bot, server, group, sara, run):
    assert "resume in 2 hours" in await run("pause", duration="ساعتين")
    for _ in range(3):
        assert not (await bot.sees(group, sara, INSULT)).deleted
        await bot.after(MINUTE)
    await bot.after(2 * HOUR)
    assert (await bot.sees(group, sara, INSULT)).deleted
    assert ["strikes: 1" in shown(notice) for notice in notices(server, group, sara)] == [True]


async def test_a_pause_can_be_ended_early(run, deletes):
    await run("pause")
    assert "Protection is on" in await run("pause", duration="off")
    assert await deletes(INSULT)


async def test_watching_shows_moderators_what_members_never_see(
    bot, server, group, sara, omar, owner, run
):
    await bot.press(server.posts_in(group)[0], owner, "Watch first")
    earlier = len(server.posts_in(group))
    for member, text in ((sara, INSULT), (omar, UNSURE), (omar, HARMLESS)):
        await bot.sees(group, member, text)
    assert not server.posts_in(group)[earlier:]
    assert not server.called("delete")
    assert "no cases" in shown(*await bot.command(None, sara, "appeal"))

    await run("cases")
    (latest,) = await bot.press(server.posts_to(owner)[-1], owner, "Latest cases")
    (card,) = await bot.press(latest, owner, "cases 1")
    assert "I would have: delete, warn, strike" in shown(card)
    assert "While watching, I would have" in await run("stats")
