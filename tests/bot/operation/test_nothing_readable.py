"""What someone finds who copies the database's files, or a backup."""

import json
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import select

from bot.store.engines import sqlite_path
from bot.store.tables import cases
from policies.durations import DAY, HOUR
from tests.bot.operation.test_privacy import forget
from tests.bot.simulation.formats import write_rows
from tests.bot.stage import INSULT, MILD, shown

on_both = pytest.mark.usefixtures("either_store")
one_platform = pytest.mark.only("telegram")

TEXT = f"{INSULT} flat 4417"


async def always_allow(bot, group, member, owner):
    await bot.sees(group, member, TEXT)
    (card,) = [p for p in await bot.command(group, owner, "cases", case="1") if p.only is owner]
    await bot.press(card, owner, "Always allow")


@on_both
async def test_an_allowed_text_is_matched_but_not_kept(
    bot, group, sara, omar, owner, readable, operator, tmp_path
):
    await always_allow(bot, group, sara, owner)
    await operator("backup", tmp_path / "saved.db")
    assert "flat" not in await readable()
    assert b"flat" not in (tmp_path / "saved.db").read_bytes()

    await forget(bot, sara)
    listed = shown(*await bot.command(group, owner, "words"))
    assert "1. allowed text: its wording is not kept" in listed
    await bot.after(31 * DAY)
    await bot.restart()
    for text in (TEXT, f"{TEXT} 😂", "يا،  حـمار!! 👍🏽 flat-4417"):
        assert not (await bot.sees(group, omar, text)).deleted
    assert (await bot.sees(group, omar, f"{TEXT} كبير")).deleted

    await bot.command(group, owner, "words", action="remove", words=TEXT)
    assert (await bot.sees(group, omar, TEXT)).deleted
    assert "flat" not in await readable()


async def test_a_policy_files_allowed_texts_work_and_survive_an_export(
    stopped_bot, server, group, sara, readable
):
    bot, owner = stopped_bot, group.owner
    owner.reachable = True
    await bot.start(policy={"allowed_texts": [TEXT]})
    assert not (await bot.sees(group, sara, TEXT)).deleted

    written = f'allowed_texts = ["{INSULT} villa"]'.encode()
    await bot.command(group, owner, "policy", action="import", file=("policy.toml", written))
    assert (await bot.sees(group, sara, TEXT)).deleted
    posts = await bot.command(group, owner, "policy", action="export")
    (export,) = [post.file for post in posts if post.file]

    other = server.group()
    server.add_bot(other)
    await bot.settle()
    await bot.command(other, other.owner, "policy", action="import", file=export)
    assert not (await bot.sees(other, server.join(other, "Lina"), f"{INSULT} villa 🙂")).deleted
    stored = await readable()
    assert "flat" not in stored
    assert "villa" not in stored


async def test_an_exported_text_is_allowed_without_the_key(
    bot, group, sara, owner, rifq, fake_model, tmp_path
):
    await always_allow(bot, group, sara, owner)
    posts = await bot.command(group, owner, "policy", action="export")
    ((_, content),) = [post.file for post in posts if post.file]
    assert b"flat" not in content
    policy, chat = tmp_path / "policy.toml", tmp_path / "chat.csv"
    policy.write_bytes(content)
    write_rows(chat, [["text"], [f"{TEXT} 😂"], [INSULT]])
    result = json.loads(rifq("simulate", chat, "--policy", policy, "--json").out)
    assert [each["text"] for each in result["decisions"]] == [INSULT]


async def test_a_hash_from_a_stolen_database_cannot_be_imported(bot, server, group, sara, owner):
    await always_allow(bot, group, sara, owner)
    (runner,) = bot.service.runners
    (stored,) = runner.context.groups
    file = ("policy.toml", f"allowed_texts = {list(stored.policy.allowed_texts)}".encode())
    other = server.group()
    server.add_bot(other)
    await bot.settle()
    answer = shown(*await bot.command(other, other.owner, "policy", action="import", file=file))
    assert "allowed_texts" in answer
    assert "Done" not in answer


@on_both
async def test_no_name_or_handle_is_stored_in_clear(bot, group, sara, omar, owner, readable):
    await bot.sees(group, omar, f"{INSULT} @never_seen", mention=sara)
    await bot.sees(group, omar, f"{INSULT} @never_seen")
    await bot.command(group, owner, "exempt", action="add", member=sara)
    stored = await readable()
    assert omar.id in stored
    for name in (omar.handle, sara.handle, owner.handle, "never_seen", "Omar", "Sara", "Owner"):
        assert name not in stored
    await bot.restart()
    assert "Sara" in shown(*await bot.command(group, owner, "exempt", action="list"))
    assert "Owner" in shown(*await bot.command(group, owner, "policy", action="changes"))


@on_both
@one_platform
async def test_a_hashed_handle_still_finds_a_member_and_a_pattern(bot, group, omar, owner):
    for _ in range(3):
        await bot.sees(group, omar, f"{MILD} @Never_Seen")
        await bot.after(HOUR)
        await bot.restart()
    assert "repeated_targeting" in (await bot.cases(group))[-1].offence.patterns
    await bot.sees(group, owner, f"/ban @{omar.handle}")
    assert group.banned(omar)


@on_both
@one_platform
async def test_a_victim_known_only_by_her_handle_can_erase_it(bot, group, sara, omar):
    await bot.sees(group, omar, f"{INSULT} @{sara.handle}")
    assert sara.handle in repr(await bot.cases(group))
    await forget(bot, sara)
    assert sara.handle not in repr(await bot.cases(group))


async def sealed_evidence(bot):
    async with bot.service.database.transaction() as store:
        return (await store.connection.scalar(select(cases.c.evidence))).decode()


@pytest.mark.parametrize("how", ["erased", "expired"])
async def test_evidence_leaves_no_copy_in_the_files(stopped_bot, group, sara, readable, how):
    bot = stopped_bot
    await bot.start(privacy={"keep_evidence": "1d"})
    await bot.sees(group, sara, INSULT)
    sealed = await sealed_evidence(bot)
    assert sealed in await readable()
    await (forget(bot, sara) if how == "erased" else bot.after(2 * DAY))
    assert sealed not in await readable()


@one_platform
async def test_a_backup_in_progress_only_delays_that(bot, group, sara, readable):
    await bot.sees(group, sara, INSULT)
    sealed = await sealed_evidence(bot)
    with closing(sqlite3.connect(sqlite_path(bot.config))) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM cases").fetchall()
        await forget(bot, sara)
        assert "Your data is erased" in shown(*bot.server.posts_to(sara))
    await bot.settle()
    assert sealed not in await readable()
