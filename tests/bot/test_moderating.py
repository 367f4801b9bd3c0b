"""The commands with which an admin sanctions, forgives and looks things up."""

import pytest

from bot.commands.menu import menu
from policies.durations import DAY, HOUR, MINUTE
from tests.bot.stage import HARMLESS, INSULT, THREAT, UNSURE, in_about, notices, shown


async def test_every_command_is_in_the_platforms_menu_and_the_help(bot, server, group):
    typed = {entry.name for entry in menu()} - {"report"}
    if server.platform == "telegram":
        assert "ban" not in server.menus["default", "ar"]
        assert server.menus["all_chat_administrators", "ar"].keys() >= typed
    else:
        assert server.commands.keys() >= typed - {"del"}  # which is in a message's menu
    text = shown(*await bot.command(group, group.owner, "help"))
    assert {row.split()[0][1:] for row in text.splitlines() if row.startswith("/")} == typed


async def test_a_mute_takes_a_duration_in_either_language(bot, server, group):
    lengths = {"2h": 2 * HOUR, "ساعتين": 2 * HOUR, "٣٠ دقيقة": 30 * MINUTE}
    for typed, seconds in lengths.items():
        member = server.join(group, "Member")
        await bot.command(group, group.owner, "mute", member=member, duration=typed)
        assert group.muted_until(member) == in_about(seconds)
    member = server.join(group, "Member")
    await bot.command(group, group.owner, "mute", member=member, reason="spamming")
    assert group.muted_until(member) == in_about(HOUR)


async def test_a_duration_that_is_unclear_or_out_of_range_is_refused(bot, group, sara):
    for typed in ("5", "10s", "90d"):
        answer = await bot.command(group, group.owner, "mute", member=sara, duration=typed)
        assert "from a minute to 28 days" in shown(*answer)
    assert not await bot.cases(group)


async def test_three_warnings_by_hand_climb_the_ladder(bot, server, group, sara):
    message = await bot.sees(group, sara, HARMLESS)
    for _ in range(3):
        await bot.command(group, group.owner, "warn", reply_to=message, reason="off topic")
    assert "this is a warning" in notices(server, group, sara)[0].text
    assert group.muted_until(sara) == in_about(HOUR)


async def test_a_mute_and_a_ban_can_be_lifted(bot, group, sara, omar):
    await bot.command(group, group.owner, "mute", member=sara)
    await bot.command(group, group.owner, "ban", member=omar)
    assert group.muted_until(sara)
    assert group.banned(omar)
    await bot.command(group, group.owner, "unmute", member=sara)
    for member in (omar, sara):
        await bot.command(group, group.owner, "unban", member=member)
    assert not group.muted_until(sara)
    assert not group.banned(omar)
    assert group.has(sara)


async def test_a_shorter_mute_on_top_of_a_longer_is_not_announced(bot, server, group, sara, owner):
    for length in ("1d", "5m"):
        await bot.command(group, owner, "mute", member=sara, duration=length)
    assert group.muted_until(sara) == in_about(DAY)
    assert len(notices(server, group, sara)) == 1
    assert "use /unmute first" in shown(*server.posts_to(owner))


async def test_an_admin_cannot_be_sanctioned(bot, server, group):
    moderator = server.join(group, "Moderator", "ban")
    answer = await bot.command(group, moderator, "ban", member=group.owner)
    assert "Admins cannot be sanctioned" in shown(*answer)


async def test_a_pardon_takes_back_one_case_only(bot, group, sara):
    for _ in range(3):
        await bot.sees(group, sara, INSULT)
        await bot.after(MINUTE)
    await bot.command(group, group.owner, "mute", member=sara, duration="1d")

    await bot.command(group, group.owner, "pardon", member=sara)
    assert group.muted_until(sara) == in_about(HOUR - MINUTE)
    await bot.command(group, group.owner, "pardon", case="1 my mistake")
    assert group.muted_until(sara)
    await bot.command(group, group.owner, "pardon", case="3")
    assert not group.muted_until(sara)
    assert await bot.strikes(group, sara) == 1
    assert "already handled" in shown(*await bot.command(group, group.owner, "pardon", case="3"))


async def test_a_ban_that_was_lifted_does_not_outlast_the_pardon_of_another(bot, group, sara):
    for command in ("ban", "unban", "ban"):
        await bot.command(group, group.owner, command, member=sara)
    await bot.command(group, group.owner, "pardon", case="2")
    assert not group.banned(sara)


async def test_an_unmute_cancels_a_mute_that_is_still_owed(bot, server, group, sara):
    server.faults.script("mute", "error", times=1_000)
    server.command(group, group.owner, "mute", member=sara)
    await server.until(lambda: server.called("mute"))
    await bot.command(group, group.owner, "unmute", member=sara)
    server.faults.clear()
    await bot.after(10 * MINUTE)
    assert not group.muted_until(sara)
    assert not notices(server, group, sara)


async def test_answers_that_hold_evidence_or_a_record_are_private(bot, server, group, sara, owner):
    await bot.sees(group, sara, THREAT)
    await bot.command(group, owner, "mute", member=sara, reason="kept-from-members")
    earlier = len(server.posts_in(group))
    asked = [
        ("history", {"member": sara}, "Sara · live strikes: 1"),
        ("history", {"member": sara}, "handled: mute for 1 hour"),
        ("cases", {}, THREAT),
        ("cases", {"case": "2"}, "kept-from-members"),
        ("check", {"text": INSULT}, "Response: delete, warn, strike"),
    ]
    for name, options, expected in asked:
        assert expected in shown(*await bot.command(group, owner, name, **options))
    assert {post.text for post in server.posts_in(group)[earlier:]} <= {
        "I've answered you in private."
    }


async def test_check_tells_harmless_from_unsure_and_opens_no_case(bot, group, owner):
    assert "Harmless" in shown(*await bot.command(group, owner, "check", text=HARMLESS))
    assert "Perhaps abusive" in shown(*await bot.command(group, owner, "check", text=UNSURE))
    assert not await bot.cases(group)


async def test_bare_words_are_orders_only_once_switched_on_and_from_admins(
    bot, server, group, sara, omar, caplog
):
    message = await bot.sees(group, sara, HARMLESS)
    await bot.sees(group, group.owner, "كتم", reply_to=message)
    (panel,) = await bot.command(group, group.owner, "settings")
    await bot.press(panel, group.owner, "bare word")
    earlier = len(server.posts)
    await bot.sees(group, omar, "حظر", reply_to=message)
    await bot.sees(group, group.owner, "حظر التجول", reply_to=message)
    assert not server.posts[earlier:]
    assert not await bot.cases(group)

    # Each sanction deletes the message that it replies to.
    *others, last = [await bot.sees(group, sara, f"{HARMLESS} {number}") for number in range(4)]
    await bot.sees(group, group.owner, "كتم ساعتين", reply_to=message)
    assert group.muted_until(sara) == in_about(2 * HOUR)
    for word, message in zip(("الغاء الكتم", "انذار", "حظر"), others, strict=True):
        await bot.sees(group, group.owner, word, reply_to=message)
    assert not group.muted_until(sara)
    assert await bot.strikes(group, sara) == 1
    assert group.banned(sara)

    await bot.sees(group, server.join(group, "Cleaner", "delete"), "كتم", reply_to=last)
    assert "That needs the admin right" in server.posts[-1].text
    assert not caplog.records


@pytest.mark.only("telegram")
class TestOnTelegram:
    async def test_a_member_may_be_named_by_handle_or_id(self, bot, server, group, sara, omar):
        await bot.sees(group, sara, HARMLESS)
        await bot.sees(group, group.owner, f"/mute @{sara.handle} 2h")
        await bot.sees(group, group.owner, f"/MUTE@rifq_bot {omar.id} 3d")
        assert group.muted_until(sara) == in_about(2 * HOUR)
        assert group.muted_until(omar) == in_about(3 * DAY)
        await bot.sees(group, group.owner, "/ban @stranger")
        assert "haven't seen that username" in server.posts[-1].text

    async def test_an_edited_or_forwarded_command_orders_nothing(self, bot, server, group, sara):
        server.edit(await bot.sees(group, group.owner, HARMLESS), f"/ban {sara.id}")
        await bot.sees(group, group.owner, f"/ban {sara.id}", kind="forward")
        assert not group.banned(sara)

    async def test_a_private_answer_waits_behind_a_link_for_its_asker_alone(self, bot, group, sara):
        await bot.sees(group, sara, INSULT)
        (link,) = await bot.command(group, group.owner, "history", member=sara)
        assert INSULT not in link.text
        assert "for someone else" in shown(*await bot.press(link, sara, "Open"))
        assert INSULT in shown(*await bot.press(link, group.owner, "Open"))

    async def test_in_private_an_admin_of_two_groups_is_asked_which(self, bot, server, owner):
        second = server.group("Second")
        server.add_bot(second)
        await bot.command(second, server.join(second, owner, "manage"), "alerts")
        (question,) = await bot.command(None, owner, "pause", duration="2h")
        await bot.press(question, owner, "Second")
        assert "Paused" in shown(*await bot.command(second, owner, "status"))
        assert "is on" in shown(*await bot.command(server.groups[0], owner, "status"))
