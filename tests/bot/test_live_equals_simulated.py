"""The simulator predicts the live bot."""

import json
import random
import time

import pytest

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
