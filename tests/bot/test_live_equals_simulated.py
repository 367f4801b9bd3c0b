"""The simulator predicts the live bot."""

import json
import random
import time

import pytest

from tests.bot.simulation import formats
from tests.bot.simulation.formats import Line
from tests.bot.stage import HARMLESS, HATE, INSULT, MILD, THREAT, UNSURE


@pytest.mark.parametrize("preset", ["balanced", "friends", "strict"])
async def test_a_chat_with_strikes_and_patterns_draws_the_same(
    stopped_bot, server, group, rifq, fake_model, tmp_path, preset
):
    bot, chance = stopped_bot, random.Random(1)
    await bot.start(policy={"extends": preset})
    members = [server.join(group, f"Member {number}") for number in range(8)]
    texts = [HARMLESS] * 6 + [MILD] * 4 + [INSULT] * 3 + [UNSURE] * 2 + [HATE, THREAT]
    messages, rows = {}, []

    def post(author, text, parent=None):
        bot.clock.advance(chance.choice([1, 2, 9]))
        message = server.post(group, author, text, reply_to=parent, at=int(time.time()))
        messages[message.id] = message
        row = {"id": message.id, "author": author.id, "time": message.time, "text": text}
        rows.append(row | {"reply_to": parent and parent.id})
        return message

    for scene in range(6):
        opening = post(chance.choice(members), HARMLESS)
        for _ in range(12):
            post(chance.choice(members), chance.choice(texts), chance.choice([opening, None]))
        for _ in range(7):
            post(members[scene], "إعلان")
        await bot.after(chance.choice([60, 600, 7_200]))
        if scene == 2:
            await bot.restart()

    chat = tmp_path / "chat.jsonl"
    chat.write_text("\n".join(map(json.dumps, rows)))
    predicted = json.loads(rifq("simulate", chat, "--policy", preset, "--json").out)["decisions"]
    assert {each["message_id"]: (each["actions"], each["patterns"]) for each in predicted} == {
        case.message_id: (list(case.offence.actions), list(case.offence.patterns))
        for case in await bot.cases(group)
        if case.offence.actions
    }
    assert {id_ for id_, message in messages.items() if message.deleted} == {
        each["message_id"] for each in predicted if "delete" in each["actions"]
    }
    seen = {name for each in predicted for name in (*each["actions"], *each["patterns"])}
    assert seen >= {"warn", "escalate", "pile_on", "flood"}
    assert "mute" in seen or preset == "friends"


TALK = [
    *[HARMLESS, "ههههه", "عيب +objection", f"{INSULT} 😂 +at_listener"] * 3,
    *(f"{INSULT} +at_listener", "المدرب حمار +at_third_party", f"{MILD} +at_listener", "🐷"),
    *("ما هذا +question", "حمار", "جولة +game", THREAT, "صورتي +personal", "مثل وجهك +barbed"),
    *("ح/م/ار", f"{INSULT} p=0.7 +at_listener"),
]


@pytest.mark.parametrize("seed", [1, 2])
async def test_a_chat_of_banter_rants_and_fragments_draws_the_same(
    stopped_bot, server, group, rifq, fake_model, tmp_path, seed
):
    bot, chance = stopped_bot, random.Random(seed)
    await bot.start(policy={"strikes": {"ladder": []}})
    messages, rows = [], []
    for scene in range(12):
        members = [server.join(group, f"Member {scene}{letter}") for letter in "abc"]
        for turn in range(12):
            bot.clock.advance(chance.choice([15, 40, 200]))
            author = chance.choice(members)
            parent = chance.choice([None, messages[-1]]) if turn else None
            for piece in chance.choice(TALK).split("/"):
                message = server.post(group, author, piece, reply_to=parent, at=int(time.time()))
                messages.append(message)
                row = {"id": message.id, "author_id": author.id, "author": author.name}
                rows.append(
                    row | {"time": message.time, "text": piece, "reply_to": parent and parent.id}
                )
            if parent is None and seed == 1:
                await bot.settle()  # how messages fall into batches must not matter
        await bot.after(3_600)
        if scene == 5:
            await bot.restart()

    chat, policy = tmp_path / "chat.jsonl", tmp_path / "policy.toml"
    chat.write_text("\n".join(map(json.dumps, rows)))
    policy.write_text("strikes.ladder = []")
    predicted = json.loads(rifq("simulate", chat, "--policy", policy, "--json").out)["decisions"]
    cases = {case.message_id: case.offence for case in await bot.cases(group)}
    assert {
        each["message_id"]: (each["actions"], each["strike"], each["circumstances"])
        for each in predicted
        if each["message_id"] in cases
    } == {
        id_: (list(offence.actions), offence.strike, list(offence.circumstances))
        for id_, offence in cases.items()
        if offence.actions
    }
    assert {message.id for message in messages if message.deleted} == {
        each["message_id"] for each in predicted if "delete" in each["actions"]
    }
    assert {offence.hold for offence in cases.values()} >= {"lapsed", "released"}
    assert any(offence.pieces for offence in cases.values())


RUDE_NAME = "ابو حمار"
OBJECTION = "عيب عليك"
# Each line, and whether it is deleted.
QUOTES_AND_MENTIONS = [
    (Line(0, RUDE_NAME, HARMLESS), False),
    (Line(60, "ليلى", "شكرا", mention=RUDE_NAME), False),
    (Line(120, "فادي", INSULT, mention="ليلى"), True),
    (Line(180, "ليلى", f"> {INSULT}\n{OBJECTION}", reply_to=3), False),
    (Line(240, "هدى", f"> {INSULT}\n{OBJECTION}"), False),
    (Line(300, "ماجد", f"> {THREAT}\n{OBJECTION}", reply_to=1), True),
    (Line(360, "فادي", f"> {INSULT}\n{OBJECTION}", reply_to=3), True),
    (Line(420, "وليد", INSULT, mention=RUDE_NAME), True),
    (Line(480, "فهد", f"> {INSULT}"), True),
    *((Line(540 + second, "عروض", "/help اشترك"), second >= 5) for second in range(7)),
]
TABLES = [
    formats.plain_csv,
    formats.arabic_excel_csv,
    formats.unicode_text,
    formats.json_lines,
    formats.xlsx,
]
EXPORTS = {
    "telegram": [formats.telegram_json, formats.telegram_account, formats.telegram_html, *TABLES],
    "discord": [formats.discord_json, formats.discord_csv, *TABLES],
}


async def test_quotes_and_mentions_draw_the_same_in_every_export_format(
    bot, server, group, rifq, fake_model, tmp_path
):
    lines, deleted = zip(*QUOTES_AND_MENTIONS, strict=True)
    members = {name: server.join(group, name) for name in {line.author for line in lines}}
    posted, seconds = [], 0
    for line in lines:
        bot.clock.advance(line.seconds - seconds)
        seconds = line.seconds
        parent = posted[line.reply_to - 1] if line.reply_to else None
        details = {"reply_to": parent, "mention": members.get(line.mention)}
        posted.append(await bot.sees(group, members[line.author], line.text, **details))
    assert tuple(message.deleted for message in posted) == deleted

    numbers = {message.id: str(number) for number, message in enumerate(posted, 1)}
    live = {
        numbers[case.message_id]: (list(case.offence.actions), case.offence.strike, case.rule)
        for case in await bot.cases(group)
        if case.rule != "abusive_name"  # which is a verdict on no message
    }
    for write in EXPORTS[server.platform]:
        folder = tmp_path / write.__name__
        folder.mkdir()
        decisions = json.loads(rifq("simulate", write(folder, lines), "--json").out)["decisions"]
        simulated = {
            each["message_id"]: (each["actions"], each["strike"], each["rule"])
            for each in decisions
        }
        assert simulated == live, write.__name__
