"""What one group or member does, or suffers, costs nobody else."""

import asyncio
import time
import tracemalloc
from itertools import islice, product

import pytest
import tomli_w

from bot.domain.groups import Settings
from bot.judging.judge import Judge
from bot.outbox import dispatcher
from bot.runtime.intake import LiveIntake
from bot.runtime.overflow import OverflowQueue
from bot.store.opening import open_database
from policies.durations import HOUR, MINUTE
from policies.message import Form, MemberMention, Message, Parent, Passage, Person
from tests.bot.stage import INSULT, shown
from tests.servers.postgres import free_port
from tests.servers.process import metrics, probe


@pytest.fixture
def neighbour(server):
    neighbour = server.group("Neighbour")
    server.add_bot(neighbour)
    return neighbour


@pytest.fixture
async def hang_posts(bot, server, monkeypatch):
    """Return a function after which no post is answered. It needs `bot` to stop without waiting."""
    monkeypatch.setattr("bot.runtime.runner.DRAIN_SECONDS", 0)
    monkeypatch.setattr("bot.platforms.telegram.transport.READ_SECONDS", HOUR)

    def hang():
        for action in ("send", "edit_original"):
            server.faults.script(action, "timeout", times=10_000, seconds=HOUR)

    return hang


async def test_an_order_waits_for_no_answer(bot, server, group, sara, omar, hang_posts):
    moderator = server.join(group, "Moderator", "ban", "restrict")
    await bot.settle()
    sara.reachable = True
    hang_posts()
    for _ in range(58):
        server.command(group, sara, "mydata")
    for name in ("status", "alerts"):
        server.command(group, moderator, name)
    server.command(group, moderator, "ban", member=omar)
    await server.until(lambda: group.banned(omar))


async def test_an_order_passes_members_whose_requests_are_slow(bot, server, group, sara, omar):
    await bot.command(group, group.owner, "status")
    server.faults.script("member", "slow", times=20, seconds=0.05)
    for _ in range(20):
        server.command(group, sara, "status")
    server.command(group, group.owner, "ban", member=omar)
    await server.until(lambda: group.banned(omar))
    assert 1 < len(server.called("member")) < 20


async def test_sanctions_and_receiving_wait_for_no_post(bot, server, group, sara, hang_posts):
    askers = [server.user("Asker") for _ in range(150)]
    others = [server.group() for _ in range(70)]
    for other in others:
        server.add_bot(other)
    await bot.settle()
    hang_posts()
    for asker in askers:
        server.command(None, asker, "help")
    for other in others:
        server.command(other, other.owner, "status")
    await server.delivered()
    await server.until(lambda: sum(call.status is None for call in server.calls) > 30, 30)
    for text in (INSULT, f"{INSULT}!!"):
        insult = server.post(group, sara, text)
        await server.until(lambda insult=insult: insult.deleted)


@pytest.mark.only("telegram")
async def test_orders_given_while_the_bot_was_down_are_all_carried_out(bot, server, group):
    await bot.stop()
    members = [server.join(group, "Spammer") for _ in range(80)]
    start = time.time() - 18 * HOUR
    for number, member in enumerate(members):
        server.post(group, group.owner, f"/ban {member.id}", at=start + number * 13 * MINUTE)
    await bot.start()
    assert all(map(group.banned, members))


async def test_a_flood_of_requests_is_cut_short_and_logged(bot, server, group, sara, caplog):
    for _ in range(70):
        server.command(group, sara, "privacy")
    await bot.settle()
    assert caplog.text.count("over 60 requests a minute") == 1


@pytest.mark.parametrize("number", [2**63, 2**64 - 1])
async def test_a_message_with_an_impossible_id_costs_only_itself(
    bot, server, group, sara, neighbour, number
):
    odd = {"message_id": number} if server.platform == "telegram" else {"id": str(number)}
    server.post(group, sara, INSULT, **odd)
    beside = server.post(neighbour, server.join(neighbour, "Ali"), INSULT)
    await server.until(lambda: beside.deleted)
    later = server.post(group, server.join(group, "Zaid"), INSULT)
    await server.until(lambda: later.deleted)


async def test_endless_rate_limits_on_deletions_are_reported(
    stopped_bot, server, group, sara, caplog, monkeypatch
):
    monkeypatch.setattr(dispatcher, "TOO_LONG_LIMITED", 2)
    await stopped_bot.start(monitoring={"port": (port := free_port())})
    (runner,) = stopped_bot.service.runners
    # discord.py waits out a short limit by itself.
    seconds = 1 if server.platform == "telegram" else 31
    monkeypatch.setattr("bot.runtime.runner.DRAIN_SECONDS", 0)
    server.faults.script("delete", "limit", times=1_000, seconds=seconds)
    insult = server.post(group, sara, INSULT)
    await server.until(lambda: runner.problem)
    status, problems = await probe(port, "health")
    assert (status, "rate limits keep holding up sanctions in 1 " in problems) == (503, True)
    assert caplog.text.count("rate limits have held up its sanctions") == 1
    if server.platform == "telegram":
        server.faults.clear()
        await server.until(lambda: insult.deleted and not runner.problem)


async def import_policy(bot, group, **policy):
    file = ("policy.toml", tomli_w.dumps(policy).encode())
    return shown(*await bot.command(group, group.owner, "policy", action="import", file=file))


@pytest.mark.usefixtures("either_store")
async def test_a_nul_in_a_rules_name_or_a_command_costs_nothing(stopped_bot, server, group, caplog):
    await stopped_bot.start()
    rule = {"name": "a\0b", "actions": ["delete", "warn", "escalate"], "urgent": True}
    assert "Done" in await import_policy(stopped_bot, group, rules=[rule])
    insults = [server.post(group, server.join(group, "Sa\0ra"), INSULT) for _ in range(6)]
    await stopped_bot.command(group, group.owner, "exempt", member=insults[0].author)
    await stopped_bot.answers(server.forge(server.posts_in(group)[0], group.owner, "1 resume a\0b"))
    (runner,) = stopped_bot.service.runners
    assert all(insult.deleted for insult in insults)
    assert runner.problem is None
    assert not [record for record in caplog.records if record.levelname == "ERROR"]


async def test_a_list_of_overlapping_phrases_stalls_nobody(bot, server, group, sara, neighbour):
    phrases = [" ".join(words) for words in islice(product(["cat", "cats"], repeat=20), 2_000)]
    assert "Done" in await import_policy(bot, group, blocked_words=phrases)
    hostile = [server.post(group, sara, f"{'cats ' * 790}{number}") for number in range(5)]
    insult = await bot.sees(neighbour, server.join(neighbour, "Ali"), INSULT)
    assert all(message.deleted for message in (insult, *hostile))


def long_insults(server, group, count):
    text = f"{INSULT} {'كلام ' * 200}"
    return [server.post(group, server.join(group, "Raider"), f"{text}{n}") for n in range(count)]


@pytest.fixture
def judged(monkeypatch):
    """The texts of messages, in the order that they are judged."""
    texts, screen = [], Judge.screen

    def noting(judge, batch):
        texts.extend(message.text for message, _ in batch)
        return screen(judge, batch)

    monkeypatch.setattr(Judge, "screen", noting)
    return texts


async def test_a_flood_of_long_messages_is_judged_after_all_that_is_short(
    bot, server, group, sara, neighbour, judged
):
    ali = server.join(neighbour, "Ali")
    flood = long_insults(server, group, 30)
    others = [
        server.post(neighbour, ali, f"{INSULT} {'جار ' * 200}جار"),
        server.post(group, sara, f"{INSULT} قصير"),
    ]
    await bot.settle()
    assert all(message.deleted for message in (*flood, *others))
    assert all(judged.index(other.text) < judged.index(flood[-1].text) for other in others)


async def test_a_neighbour_passes_a_raid_which_is_still_judged_in_order(
    bot, server, group, neighbour, judged
):
    raid = [server.post(group, server.join(group, "Raider"), f"{INSULT} {n}") for n in range(400)]
    beside = server.post(neighbour, server.join(neighbour, "Ali"), f"{INSULT} جار")
    await bot.settle()
    assert all(message.deleted for message in (*raid, beside))
    assert judged.index(beside.text) < judged.index(raid[-1].text)
    places = [judged.index(message.text) for message in raid]
    assert places == sorted(places)


@pytest.mark.parametrize("flood", ["raid", "long"])
async def test_a_cry_for_help_passes_its_own_groups_flood(
    bot, server, group, sara, owner, monkeypatch, flood
):
    sara.reachable, cry = True, "تعبت +distress"
    judge_now, may_judge = LiveIntake.judge_now, asyncio.Event()

    async def slowly(intake, messages):
        await may_judge.wait()
        await judge_now(intake, messages)

    monkeypatch.setattr(LiveIntake, "judge_now", slowly)
    await bot.stop()
    if flood == "raid":
        insults = [
            server.post(group, server.join(group, "Raider"), f"{INSULT} {n}") for n in range(400)
        ]
    else:
        insults, cry = long_insults(server, group, 25), f"{cry} {'كلام ' * 200}"
    server.post(group, sara, cry)
    with monkeypatch.context() as patch:  # the whole flood is stored before its first turn
        patch.setattr(OverflowQueue, "work_through", lambda *_: asyncio.Event().wait())
        await bot.launch(monitoring={"port": (port := free_port())})
        await server.until(lambda: insults[0].deleted)
        await server.settled()
        assert (await metrics(port))["rifq_overflow"] > 10
        assert not server.posts_to(sara)
        await bot.stop()
    await bot.launch()
    await server.until(lambda: server.posts_to(sara) and "تعبت" in shown(*server.posts_to(owner)))
    assert not insults[-1].deleted

    may_judge.set()
    await bot.after(6 * MINUTE)
    assert all(insult.deleted for insult in insults)
    assert shown(*server.posts_to(owner)).count("تعبت") == 1
    assert (await metrics(port))["rifq_overflow"] == 0


async def test_long_messages_that_wait_outlast_a_restart_and_are_then_forgotten(
    bot, server, group, monkeypatch
):
    await bot.stop()
    with monkeypatch.context() as patch:
        patch.setattr(OverflowQueue, "work_through", lambda *_: asyncio.Event().wait())
        await bot.launch()
        await server.settled()
        flood = long_insults(server, group, 12)
        await server.until(lambda: flood[0].deleted)
        await server.delivered()
        await bot.stop()
    assert not flood[-1].deleted
    assert not any("كلام".encode() in file.read_bytes() for file in bot.config.data_dir.iterdir())
    await bot.start()
    assert all(message.deleted for message in flood)
    async with bot.service.database.transaction() as store:
        assert await store.overflow.chats(server.platform) == []


@pytest.mark.only("telegram")
@pytest.mark.usefixtures("either_store")
async def test_a_long_message_is_stored_whole_whatever_it_holds(stopped_bot):
    sara = Person("1", "Sa\ud83dra")
    message = Message(
        *("chat", "chat", "7", sara, 1.5, "\ud83d\0 كلام"),
        mentions=(MemberMention(Passage(0, 1), sara),),
        parent=Parent("6", sara, "قبل", (Passage(0, 2),)),
        form=Form.ADDITION,
    )
    async with open_database(stopped_bot.config) as database, database.transaction() as store:
        await store.overflow.add("telegram", [message])
        (stored,) = (await store.overflow.oldest("telegram", "chat", 50, 2_000)).values()
    assert stored == message
    assert stored.mentions[0].passage.end == 1


@pytest.mark.only("telegram")
async def test_a_stored_message_that_cannot_be_read_costs_only_itself(bot, group, sara, caplog):
    async with bot.service.database.transaction() as store:
        unreadable = Message(group.id, group.id, "7", author=None, time=1.5, text=INSULT)
        await store.overflow.add("telegram", [unreadable])
    await bot.restart()
    assert (await bot.sees(group, sara, INSULT)).deleted
    assert caplog.text.count("could not be read") == 1


async def test_answers_that_wait_outlast_a_restart(bot, server, group, sara, omar, hang_posts):
    sara.reachable = True
    hang_posts()
    asks = [server.command(group, group.owner, "status"), server.command(group, sara, "privacy")]
    server.command(group, group.owner, "exempt", member=omar)
    await server.until(lambda: sum(call.status is None for call in server.calls) >= 2)
    (runner,) = bot.service.runners
    await server.until(lambda: runner.context.find_group(group.id).settings.exemptions)
    await bot.stop()
    server.faults.clear()
    await bot.start()
    assert all(map(server.answers, asks))
    assert shown(*server.posts).count("That was done") == 1
    posted = len(server.posts)
    await bot.restart()
    assert len(server.posts) == posted


async def test_an_order_that_changed_nothing_does_not_act_after_a_restart(
    bot, server, group, sara, hang_posts
):
    hang_posts()
    server.command(group, group.owner, "unban", member=sara)
    server.command(group, group.owner, "ban", member=sara)
    await server.until(lambda: group.banned(sara))
    await bot.stop()
    server.faults.clear()
    await bot.start()
    assert group.banned(sara)


async def test_a_group_with_huge_lists_keeps_a_shorter_log(bot, group, monkeypatch):
    monkeypatch.setattr("bot.store.changes.CHANGE_BYTES_KEPT", 100_000)
    for change in range(5):
        await import_policy(bot, group, blocked_words=[f"w{change}x{n}" for n in range(2_000)])
    async with bot.service.database.transaction() as store:
        (group_id,) = await store.groups.ids()
        assert list(await store.changes.of_group(group_id)) == [5]


def test_a_groups_word_lists_take_less_memory_than_their_text():
    Settings({}, "ar").policy.blocked_in("مرحبا")
    tracemalloc.start()
    words = [f"كلمة{number}" for number in range(2_000)]
    settings = Settings({"blocked_words": words, "allowed_words": words[::-1]}, "ar")
    assert len(settings.policy.blocked_words) == 2_000
    written = 2 * len("".join(words).encode())
    del words
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < written
    assert settings.document["allowed_words"][-1] == "كلمة0"


async def test_a_changed_group_is_not_loaded_again(bot, group):
    await import_policy(bot, group, blocked_words=["بطيخ"])
    (runner,) = bot.service.runners
    (before,) = runner.context.groups
    await runner.context.groups.refresh()
    assert runner.context.groups.get(before.id) is before
