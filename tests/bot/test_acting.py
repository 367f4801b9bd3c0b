"""Deleting, warning and muting, and saying only what was done."""

import time

import pytest

from policies.durations import DAY, HOUR, MINUTE
from tests.bot.stage import HARMLESS, INSULT, MILD, THREAT, in_about, notices, shown
from tests.servers.world import MODERATING

MUTE_AT_ONCE = {"strikes": {"ladder": [{"at": 1, "mute": "1h"}]}}


@pytest.fixture
async def muting_bot(stopped_bot, group):
    await stopped_bot.start(policy=MUTE_AT_ONCE)
    return stopped_bot


async def test_it_introduces_itself_once_and_names_the_rights_it_lacks(stopped_bot, server):
    group = server.group()
    server.add_bot(group, rights=("delete",))
    await stopped_bot.start()
    await stopped_bot.restart()
    (introduction,) = server.posts_in(group)
    assert "Ban " in shown(introduction).partition("I still need")[2]
    server.set_rights(group, server.bot, *MODERATING)
    await stopped_bot.settle()
    assert shown(*server.posts_in(group)[1:]) == "I have all the rights I need."


async def test_a_notice_repeats_no_insult_and_removes_itself(bot, server, group, sara):
    await bot.sees(group, sara, INSULT)
    (notice,) = notices(server, group, sara)
    assert "your message was removed" in notice.text
    assert "حمار" not in notice.text
    await bot.restart()
    assert not notice.deleted
    await bot.after(bot.config.notice_lifetime)
    assert notice.deleted


async def test_a_burst_is_deleted_for_one_strike_and_one_notice(bot, server, group, sara):
    burst = []
    for number in range(5):
        burst.append(server.post(group, sara, f"{INSULT} {number}"))
        await bot.after(2)
    assert all(message.deleted for message in burst)
    assert await bot.strikes(group, sara) == len(notices(server, group, sara)) == 1


async def test_a_steady_stream_of_insults_ends_in_a_mute(bot, server, group, sara, clock):
    for number in range(10 * MINUTE // 7):
        if group.muted_until(sara):
            break
        clock.advance(7)
        await bot.sees(group, sara, f"{INSULT} {number}")
    assert group.muted_until(sara) == in_about(HOUR)
    assert "muted for 1 hour" in shown(notices(server, group, sara)[-1])


async def test_a_short_mute_that_waits_for_a_rate_limit_stays_short(
    bot, server, group, sara, clock
):
    server.faults.script("mute", "limit")
    server.command(group, group.owner, "mute", member=sara, duration="1m")
    await server.until(lambda: server.called("mute"))
    clock.advance(40)
    await bot.settle()
    assert 0 < group.muted_until(sara) - time.time() <= MINUTE


async def test_a_mute_ends_on_time_across_a_restart(muting_bot, server, group, sara):
    await muting_bot.sees(group, sara, INSULT)
    await muting_bot.after(10 * MINUTE)
    await muting_bot.restart()
    assert group.muted_until(sara) == in_about(50 * MINUTE)
    assert len(server.called("mute")) == 1


async def test_an_admins_own_unmute_stands_and_strikes_resume(muting_bot, server, group, sara):
    await muting_bot.sees(group, sara, INSULT)
    server.restrict(group, sara, 0)
    await muting_bot.after(10 * MINUTE)
    await muting_bot.restart()
    assert not group.muted_until(sara)
    for _ in range(2):  # the first shows the bot that they can speak
        await muting_bot.sees(group, sara, INSULT)
    assert await muting_bot.strikes(group, sara) == 2


@pytest.mark.parametrize("length", [10 * MINUTE, 7 * DAY])
async def test_an_admins_restriction_is_neither_shortened_nor_lifted(
    muting_bot, server, group, sara, length
):
    server.post(group, sara, INSULT)
    server.restrict(group, sara, time.time() + length)
    await muting_bot.settle()
    assert group.muted_until(sara) == in_about(max(length, HOUR))
    await muting_bot.command(group, group.owner, "pardon", case="1")
    assert group.muted_until(sara) == in_about(length)


async def test_without_a_right_nothing_false_is_said_and_admins_hear_once(
    bot, server, group, sara, omar, owner
):
    server.set_rights(group, server.bot, "restrict", "ban")
    for member in (sara, omar):
        await bot.sees(group, member, INSULT)
    assert "removed" not in shown(*server.posts_in(group))
    assert shown(*server.posts_to(owner)).count("Please give me the admin right") == 1
    card = await bot.command(group, owner, "cases", case="2")
    assert "Not done: delete (I lack the right)" in shown(*card)


@pytest.mark.parametrize("command", ["mute", "ban"])
async def test_a_sanction_on_someone_above_the_bot_is_not_announced(
    bot, server, group, sara, owner, command
):
    server.outrank(group, sara)
    await bot.command(group, owner, command, member=sara)
    assert not notices(server, group, sara)
    assert "They outrank me" in shown(*server.posts_to(owner))
    assert len(server.called(command)) == 1
    assert (await bot.cases(group))[0].failures == {command: "outranked"}


async def test_closed_private_messages_stop_nothing(muting_bot, server, group, sara):
    assert not sara.reachable
    assert (await muting_bot.sees(group, sara, INSULT)).deleted
    assert group.muted_until(sara)
    assert notices(server, group, sara)


async def test_in_a_topic_the_bot_answers_there_and_leaves_its_creator_alone(
    bot, server, group, sara, omar
):
    topic = server.topic(group, sara)
    await bot.sees(topic, omar, INSULT)
    (notice,) = notices(server, group, omar)
    assert notice.channel is topic
    assert (await bot.cases(group))[0].target is None
    # Discord's client will not send a /mute that names nobody.
    command = "mute" if server.platform == "telegram" else "pardon"
    (question,) = await bot.command(topic, group.owner, command)
    assert "Whom do you mean?" in question.text
    assert question.channel is topic
    assert not group.muted_until(sara)


@pytest.mark.parametrize("name", ["a_b*<i>", "@everyone x.com 1.2"])
async def test_an_alert_arrives_escaped_and_shortened_and_pings_nobody(
    bot, server, group, omar, owner, name
):
    hostile = f"@everyone @{omar.handle} <@{omar.id}> ||</b> https://example.com "
    await bot.sees(group, server.join(group, name), (f"{THREAT} {hostile * 99}")[:4_000])
    alert = server.posts_to(owner)[-1]
    assert name in shown(alert)
    assert alert.spoilers[0].startswith(THREAT)
    assert alert.spoilers[0].endswith("…")
    assert not alert.pings
    assert len(alert.links) == 1  # to the message


async def test_an_arabic_notice_isolates_what_is_put_into_it(stopped_bot, server, group):
    await stopped_bot.start(language="ar")
    member = server.join(group, "Sam\u202e 99" if server.platform == "telegram" else "Sam 99")
    await stopped_bot.sees(group, member, INSULT)
    (notice,) = notices(server, group, member)
    assert f"\u2068العضو {member.id[-4:]}" in notice.text
    assert "\u202e" not in notice.text
    assert "القضية \u20681\u2069" in notice.text


async def test_a_flood_is_warned_once_and_its_repeats_deleted(bot, server, group, sara):
    copies = [server.post(group, sara, HARMLESS) for _ in range(8)]
    await bot.settle()
    assert [copy.deleted for copy in copies] == [False] * 5 + [True] * 3
    assert shown(*notices(server, group, sara)).count("repeated messages") == 1
    assert await bot.strikes(group, sara) == 0


async def test_fast_typing_congratulations_and_albums_are_no_flood(bot, server, group, sara):
    for number in range(8):
        news = server.post(group, server.join(group, "Graduate"), "نجحت")
        server.post(group, sara, "مبروك", reply_to=news)
        server.post(group, sara, f"{HARMLESS} {number}")
        server.post(group, sara, "", kind="caption")
        if server.platform == "telegram":
            server.post(group, sara, "الحفلة", kind="caption", media_group_id="1")
    await bot.settle()
    assert not await bot.cases(group)


async def test_the_third_mild_warning_in_a_day_is_a_strike_and_strikes_expire(
    bot, server, group, sara
):
    for _ in range(3):
        assert not (await bot.sees(group, sara, MILD)).deleted
        await bot.after(HOUR)
    assert ["strikes: 1" in shown(it) for it in notices(server, group, sara)] == [0, 0, 1]
    await bot.after(30 * DAY)
    await bot.sees(group, sara, INSULT)
    assert "strikes: 1" in shown(notices(server, group, sara)[-1])


async def test_evidence_is_encrypted_and_harmless_text_is_kept_nowhere(
    bot, server, group, sara, owner, caplog
):
    caplog.set_level("DEBUG", logger="bot")
    await bot.sees(group, sara, f"{HARMLESS} harmless-words")
    await bot.sees(group, sara, f"{THREAT} abusive-words")
    await bot.command(group, owner, "check", text="checked-words")
    await bot.command(None, sara, "appeal", case="1", reason="pleading-words")
    kept = b"".join(file.read_bytes() for file in bot.config.data_dir.iterdir())
    assert sara.id.encode() in kept
    for secret in ("-words", "Sara", THREAT):
        assert secret.encode() not in kept
        assert secret not in caplog.text
    await bot.restart()
    card = await bot.command(group, owner, "cases", case="1")
    assert "abusive-words" in shown(*card)
