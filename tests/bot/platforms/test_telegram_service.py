"""What is particular to Telegram, through the whole running bot."""

import json
import signal

import aiohttp
import pytest
from telegram import Bot

from bot.store.tallies import Measure
from classifiers.errors import InputError
from policies.durations import HOUR, MINUTE
from tests.bot.stage import HARMLESS, INSULT, THREAT, in_about, notices, shown
from tests.servers.postgres import free_port
from tests.servers.process import Process
from tests.servers.telegram import objects

pytestmark = pytest.mark.only("telegram")


async def test_a_malformed_update_costs_no_other(bot, server, group, sara, caplog):
    server.malformed(group)
    for update in ({"chat": None}, {"chat": objects.chat(group), "text": INSULT}, "text"):
        server.updates.add("message", update)
    server.updates.add("callback_query", {"id": "1"})
    assert (await bot.sees(group, sara, INSULT)).deleted
    assert caplog.text.count("Skipped a malformed update") == 5
    assert INSULT not in caplog.text


async def test_a_second_poller_is_reported_and_outlasted(bot, server, group, sara, caplog):
    async with Bot(server.token, base_url=f"{server.url}/bot") as rival:
        await rival.get_updates()
    await server.until(lambda: "Another program is using this Telegram token" in caplog.text)
    assert (await bot.sees(group, sara, INSULT)).deleted


@pytest.mark.parametrize("token", ["7000000001:wrong", "not a token"])
async def test_a_wrong_token_is_explained_without_being_quoted(stopped_bot, server, token):
    async def run():
        await stopped_bot.launch(telegram=server.settings | {"token": token})
        await stopped_bot.service.failure()

    with pytest.raises(InputError, match="@BotFather") as refusal:
        await run()
    assert token not in str(refusal.value)


async def test_a_kill_loses_no_update_and_the_log_holds_no_secret(server, group, tmp_path):
    messages = [server.post(group, server.join(group, "Member"), "بطيخ") for _ in range(300)]
    server.faults.script("receive", "error")
    server.faults.script("delete", "timeout")
    async with Process(server, tmp_path, policy={"blocked_words": ["بطيخ"]}) as process:
        await process.start()
        await server.until(lambda: len(server.called("receive")) > 2, seconds=60)
        process.send(signal.SIGKILL)
        await process.stop()
        assert server.updates.pending
        await process.start()
        await server.until(lambda: all(message.deleted for message in messages), seconds=60)
    log = process.log.read_text()
    assert "Fetching updates failed" in log
    assert not any(secret in log for secret in (server.token.partition(":")[2], "بطيخ"))


async def test_an_update_delivered_again_changes_nothing(bot, server, group, sara, omar):
    insult = server.post(group, sara, INSULT)
    order = server.command(group, group.owner, "warn", member=omar)
    await bot.after(MINUTE)
    await bot.restart()
    earlier = len(server.posts)
    for message in (insult, order.message):
        server.updates.add("message", message.payload)
    await bot.settle()
    assert len(await bot.cases(group)) == 2
    assert not server.posts[earlier:]


async def test_a_webhook_takes_updates_only_with_its_secret(stopped_bot, server, group, sara):
    port = free_port()
    address = f"http://127.0.0.1:{port}/hook"
    webhook = {"webhook_url": address, "webhook_port": port}
    await stopped_bot.start(telegram=server.settings | webhook)
    assert (await stopped_bot.sees(group, sara, INSULT)).deleted

    forged = (await stopped_bot.sees(group, sara, HARMLESS)).payload | {"text": THREAT}
    for headers in ({}, {"X-Telegram-Bot-Api-Secret-Token": "a-guess"}):
        update = {"update_id": 1, "message": forged}
        async with aiohttp.request("POST", address, json=update, headers=headers) as response:
            assert response.status == 403
    assert len(await stopped_bot.cases(group)) == 1
    server.updates.push_to("")


async def test_long_buttons_are_wrapped_to_fit_a_phone(bot, server, group):
    (panel,) = await bot.command(group, group.owner, "settings")
    await bot.press(panel, group.owner, "categories")
    rows = json.loads(server.called("edit")[0].params["reply_markup"])["inline_keyboard"]
    assert max(sum(len(button["text"]) for button in row) for row in rows) <= 40


async def test_a_basic_group_is_told_how_to_allow_mutes(bot, server):
    basic = server.group(basic=True)
    server.add_bot(basic)
    await bot.command(basic, basic.owner, "mute", member=server.join(basic, "Sara"))
    assert "only in supergroups" in server.posts_in(basic)[-1].text


@pytest.mark.parametrize("opening", [{"username": "open_to_all"}, {"linked_chat_id": -100}])
async def test_a_review_chat_that_is_opened_to_the_public_gets_no_more_cards(
    bot, server, group, sara, owner, opening, monkeypatch
):
    room = server.staff_room(group)
    await bot.link(room, group)
    monkeypatch.setattr(objects, "CHAT_DETAILS", objects.CHAT_DETAILS | opening)
    await bot.sees(group, sara, THREAT)
    assert [post.only for post in server.posts if post.spoilers] == [owner]
    assert "members cannot read" in await bot.link(room, group)


async def test_a_message_too_old_to_delete_does_not_save_the_others(bot, server, group, sara):
    await bot.stop()
    old = server.post(group, sara, INSULT, at=server.posts[0].time - 49 * HOUR)
    recent = [server.post(group, sara, f"{INSULT} {number}") for number in range(3)]
    await bot.start()
    assert [message.deleted for message in (old, *recent)] == [False, True, True, True]


async def test_deletions_gather_during_a_backlog_and_go_as_it_ends(
    bot, server, group, sara, monkeypatch
):
    monkeypatch.setattr("bot.outbox.dispatcher.GATHER_SECONDS", HOUR)
    monkeypatch.setattr("bot.pacing.workload._BEHIND_SECONDS", HOUR)
    await bot.settle()
    insults = []
    for batch in range(6):
        insults.append(server.post(group, server.join(group, "Raider"), INSULT))
        for number in range(90):
            server.post(group, sara, f"{HARMLESS} {batch} {number}")
    await server.until(lambda: all(message.deleted for message in insults))
    assert len(server.called("delete")) < 4


class TestMigration:
    @pytest.fixture
    def group(self, server):
        group = server.group(basic=True)
        server.add_bot(group)
        return group

    @pytest.mark.parametrize("batches", ["together", "one by one"])
    @pytest.mark.parametrize("order", ["old new insult", "new insult old", "insult old new"])
    async def test_policy_strikes_and_cases_move_once_in_any_order(
        self, bot, server, group, sara, order, batches
    ):
        await bot.command(group, group.owner, "policy", action="set", value="strict")
        await bot.sees(group, sara, INSULT)
        await bot.after(MINUTE)
        sent = {}
        with pytest.MonkeyPatch.context() as patch:
            names = iter(("old", "new", "insult"))
            patch.setattr(server.updates, "add", lambda _, it: sent.update({next(names): it}))
            server.migrate(group)
            insult = server.post(group, sara, INSULT)
        for name in order.split():
            server.updates.add("message", sent[name])
            if batches == "one by one":
                await bot.settle()
        await bot.settle()

        assert insult.deleted
        assert shown(*server.posts).count("I'm Rifq") == 1
        assert [case.number for case in await bot.cases(group)] == [1, 2]
        async with bot.service.database.transaction() as store:
            (moved,) = await store.groups.ids()
            assert (await store.tallies.since(moved, 0))[Measure.ACTION]["delete"] == 2
        assert "Policy: strict" in shown(*await bot.command(group, group.owner, "status"))
        await bot.after(MINUTE)
        await bot.restart()
        await bot.command(group, group.owner, "unmute", member=sara)
        await bot.sees(group, sara, INSULT)
        assert shown(*server.posts).count("I'm Rifq") == 1
        assert "strikes: 3" in shown(notices(server, group, sara)[-1])
        assert group.muted_until(sara) == in_about(24 * HOUR)

    async def test_an_introduction_made_before_the_news_still_works(self, bot, server, group):
        with pytest.MonkeyPatch.context() as patch:
            news = []
            patch.setattr(server.updates, "add", lambda *update: news.append(update))
            server.migrate(group)
        await bot.sees(group, group.owner, HARMLESS)
        await bot.after(MINUTE)
        introduction = server.posts_in(group)[1]
        server.updates.add(*news[0])
        assert "Policy: friends" in shown(*await bot.press(introduction, group.owner, "friends"))
        assert "You will get" in shown(*await bot.press(introduction, group.owner, "Send alerts"))

    async def test_a_deletion_still_owed_spares_the_new_chats_message_of_that_number(
        self, bot, server, group, sara, omar
    ):
        await bot.stop()
        insult = server.post(group, sara, INSULT)
        server.migrate(group)
        namesakes = [server.post(group, omar, f"{HARMLESS} {number}") for number in range(5)]
        await bot.start()
        assert insult.id in [message.id for message in namesakes]
        assert not any(message.deleted for message in namesakes)
        assert await bot.strikes(group, sara) == 1
        assert "could not" not in shown(*server.posts)
