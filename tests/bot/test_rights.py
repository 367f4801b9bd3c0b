"""Every admin command and button refuses whoever lacks its right, at that moment."""

import pytest
from sqlalchemy import select

from bot.commands import queue
from bot.commands.menu import menu
from bot.commands.table import COMMANDS
from bot.outbox.alerts import MOST_CARDS
from bot.store import tables
from policies.durations import DAY
from tests.bot.stage import HATE, INSULT, THREAT, shown
from tests.servers.world import RIGHTS

GUARDED = {name: command for name, command in COMMANDS.items() if command.rights}
REQUIRED = {entry.name: {it.name for it in entry.options if it.required} for entry in menu()}
# What each would be used with. Case 1 is open, and the member is its author.
OPTIONS = {
    "policy": {"action": "set", "value": "friends"},
    "words": {"action": "block", "words": "بطيخ"},
    "check": {"text": "مرحبا"},
    "pardon": {"case": "1"},
    "cases": {"case": "1"},
}
ARGUMENTS = {"settings": "watch on", "setup": "friends", "policy": "friends", "pause": "1h"}
REFUSALS = ("That needs one of these admin rights: ", "That needs the admin right ")


async def stored(bot):
    """Read everything that a command could change."""
    kept = (tables.groups, tables.cases, tables.tasks, tables.changes, tables.subscribers)
    async with bot.service.database.transaction() as store:
        return [(await store.connection.execute(select(table))).all() for table in kept]


@pytest.fixture(params=["member", "demoted admin", "admin without it", "another group's admin"])
async def cast_intruder(request, bot, server, group):
    """Return a function that gives someone who should be refused what needs certain rights."""
    demoted = server.join(group, "Demoted", *RIGHTS)
    assert "Protection is on" in shown(*await bot.command(group, demoted, "status"))
    server.set_rights(group, demoted)
    elsewhere = server.group()
    server.add_bot(elsewhere)

    def cast(needed):
        if request.param == "admin without it":
            one_right = {"restrict", "ban"} if server.platform == "telegram" else set()
            withheld = needed | one_right if needed & one_right else needed
            return server.join(group, "Admin", *set(RIGHTS) - withheld)
        others = {"demoted admin": demoted, "another group's admin": elsewhere.owner}
        return server.join(group, others.get(request.param, "Member"))

    return cast


@pytest.fixture(autouse=True)
def answering_everything(monkeypatch):
    for limit in ("REQUESTS_A_MINUTE", "PUBLIC_ANSWERS_A_MINUTE"):
        monkeypatch.setattr(queue, limit, 1_000)


async def test_every_command_and_button_is_refused(bot, server, group, sara, cast_intruder):
    message = await bot.sees(group, sara, HATE)
    options = OPTIONS | {"del": {"reply_to": message}}
    introduction = server.posts_in(group)[0]
    number = introduction.buttons[0].data.split()[0]
    before, earlier, asks = await stored(bot), len(server.posts), 0
    for name, command in GUARDED.items():
        intruder = cast_intruder(set(command.rights))
        server.forge(introduction, intruder, f"{number} {name} {ARGUMENTS.get(name, 1)}")
        if command.in_menu:
            member = {"member": sara} if "member" in REQUIRED[name] else {}
            server.command(group, intruder, name, **options.get(name, member))
        asks += 1 + command.in_menu
    await bot.settle()
    answers = server.posts[earlier:]
    assert len(answers) == asks
    assert [post.text for post in answers if not post.text.startswith(REFUSALS)] == []
    assert await stored(bot) == before


def test_only_these_commands_are_open_to_members():
    personal = "help start report appeal plead privacy mydata forgetme erase"
    personal += " appeal_reason said tell tell_draft tell_groups unfriend"
    assert COMMANDS.keys() - GUARDED.keys() == set(personal.split())


@pytest.mark.parametrize(
    ("right", "command"), [("delete", "warn"), ("restrict", "mute"), ("ban", "ban")]
)
async def test_the_one_matching_right_is_enough(bot, server, group, sara, right, command):
    await bot.command(group, server.join(group, "Moderator", right), command, member=sara)
    assert (await bot.cases(group))[0].imposed == (command,)


async def test_undoing_a_mute_needs_the_right_to_restrict(bot, server, group, sara):
    await bot.command(group, group.owner, "mute", member=sara)
    refusal = await bot.command(group, server.join(group, "Cleaner", "delete"), "pardon", case="1")
    assert "That needs the admin right" in shown(*refusal)
    assert group.muted_until(sara)


async def test_a_button_does_not_work_from_another_group(bot, server, group, sara, owner):
    await bot.sees(group, sara, THREAT)
    elsewhere = server.group()
    server.add_bot(elsewhere)
    await bot.settle()
    ban = server.posts_to(owner)[-1].button("Ban").data
    ask = server.forge(server.posts_in(elsewhere)[0], elsewhere.owner, ban)
    assert "no longer works" in shown(*await bot.answers(ask))
    assert not group.banned(sara)


async def test_a_card_is_dead_in_the_hands_of_an_admin_demoted_since(bot, server, group, sara):
    admin = server.join(group, server.user("Admin", reachable=True), *RIGHTS)
    await bot.command(group, admin, "alerts")
    await bot.sees(group, sara, THREAT)
    card = server.posts_to(admin)[-1]
    server.set_rights(group, admin)
    for button in card.buttons:
        assert shown(*await bot.press(card, admin, button.label)).startswith(REFUSALS)
    assert (await bot.cases(group))[0].status == "open"


async def test_two_admins_pressing_at_once_act_once(bot, server, group, sara, owner):
    second = server.join(group, server.user("Second", reachable=True), *RIGHTS)
    await bot.command(group, second, "alerts")
    await bot.sees(group, sara, THREAT)
    asks = [server.press(server.posts_to(it)[-1], it, "Mute") for it in (owner, second)]
    answers = [shown(*await bot.answers(ask)) for ask in asks]
    assert sum("already handled" in answer for answer in answers) == 1
    assert len(server.called("mute")) == await bot.strikes(group, sara) == 1


async def test_nobody_opens_a_case_that_is_not_theirs_to_see(bot, server, group, sara, omar):
    await bot.sees(group, sara, THREAT)
    pointer = server.posts_in(group)[-1]
    await bot.sees(group, server.join(group, "Ali"), INSULT)
    notice = server.posts_in(group)[-1]
    omar.reachable = sara.reachable = True
    answers = [
        *await bot.press(pointer, omar, "Open in private"),
        *await bot.press(pointer, sara, "Open in private"),
        *await bot.press(notice, omar, "Why?"),
        *await bot.command(None, omar, "appeal", case="1"),
        *await bot.command(None, omar, "appeal", case="2", reason="It was me"),
    ]
    assert len(answers) == 5
    assert not any(post.spoilers or post.buttons for post in answers)


async def test_a_press_forged_on_a_public_post_never_puts_a_card_there(
    bot, server, group, sara, owner
):
    await bot.sees(group, sara, THREAT)
    dismiss = server.posts_to(owner)[-1].button("Dismiss").data
    await bot.answers(server.forge(server.posts_in(group)[0], owner, dismiss))
    assert "dismissed" in shown(*server.posts_to(owner))
    assert THREAT not in shown(*server.posts_in(group))


async def test_an_admin_cannot_open_or_settle_a_report_about_themselves(
    bot, server, group, sara, owner
):
    accused = server.join(group, server.user("Accused", reachable=True), *RIGHTS)
    await bot.command(group, accused, "alerts")
    assert len(await bot.answers(server.report(await bot.sees(group, accused, INSULT), sara))) == 1
    assert INSULT not in shown(*server.posts_to(accused))
    card = server.posts_to(owner)[-1]
    forged = server.forge(server.posts_in(group)[0], accused, card.button("Dismiss").data)
    assert "Another moderator" in shown(*await bot.answers(forged))
    assert "Another moderator" in shown(*await bot.command(group, accused, "cases", case="1"))

    await bot.press(card, owner, "Confirm")
    assert "confirmed" in card.text
    assert not server.called("delete")


@pytest.mark.parametrize("others", [1, MOST_CARDS + 1], ids=["digest", "rush"])
async def test_no_list_shows_an_admin_a_report_about_themselves(
    bot, server, group, sara, omar, owner, others
):
    accused = server.join(group, server.user("Accused", reachable=True), *RIGHTS)
    await bot.command(group, accused, "alerts")
    messages = [server.post(group, accused, "كلام المشرف")]
    messages += [server.post(group, omar, f"كلام العضو {n}") for n in range(others)]
    await bot.settle()
    for message in messages:
        server.report(message, server.join(group, "Reporter"))
    await bot.after(DAY)
    listed = await bot.command(group, accused, "cases")
    listed += await bot.press(server.posts_to(accused)[-1], accused, "Latest")

    seen = shown(*server.posts_to(accused), *listed)
    assert "كلام العضو" in seen
    assert "كلام المشرف" not in seen
    assert "كلام المشرف" in shown(server.posts_to(owner)[-1])


async def test_a_member_cannot_make_the_bot_fill_the_chat(stopped_bot, server, group, sara):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(queue, "PUBLIC_ANSWERS_A_MINUTE", 2)
        await stopped_bot.start()
    for _ in range(9):
        server.command(group, sara, "privacy")
    await stopped_bot.settle()
    assert len(server.posts_in(group)[1:]) == (2 if server.platform == "telegram" else 0)


@pytest.mark.only("telegram")
class TestAnAnonymousAdmin:
    async def test_confirms_with_a_button_that_refuses_others(self, bot, server, group, sara, omar):
        message = await bot.sees(group, sara, "مرحبا")
        (question,) = await bot.command(
            group, group.owner, "mute", reply_to=message, duration="2h", anonymous=True
        )
        for intruder in (omar, server.join(group, "Pinner", "pin")):
            assert shown(*await bot.press(question, intruder, "confirm")).startswith(REFUSALS)
        assert not group.muted_until(sara)

        for _ in range(2):
            server.press(question, group.owner, "confirm")
        await bot.settle()
        assert len(server.called("mute")) == 1
        assert "muted for 2 hours" in shown(*server.posts_in(group))
        assert group.owner.name not in shown(*server.posts_in(group))

    async def test_gets_evidence_only_in_private(self, bot, server, group, sara, owner):
        await bot.sees(group, sara, INSULT)
        (question,) = await bot.command(group, owner, "cases", case="1", anonymous=True)
        assert INSULT in shown(*await bot.press(question, owner, "confirm"))
        assert INSULT not in shown(*server.posts_in(group))

    async def test_may_order_with_a_bare_word(self, bot, server, group, sara):
        await bot.command(group, group.owner, "settings", switch="bare_words on")
        message = await bot.sees(group, sara, "مرحبا")
        await bot.sees(group, group.owner, "حظر", reply_to=message, kind="anonymous")
        await bot.press(server.posts_in(group)[-1], group.owner, "confirm")
        assert group.banned(sara)
