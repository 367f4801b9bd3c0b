"""Does `rifq run` do what `rifq simulate` predicts, on the OSACT4 dev tweets?

    python -m benchmarks.live_equals_simulated CORPORA

The bot runs as a process against each local server. The exit status is 1 if anything differs.
"""

import asyncio
import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from bot.store.opening import open_database
from tests.servers.base import Server
from tests.servers.discord import DiscordServer
from tests.servers.process import Process
from tests.servers.telegram import TelegramServer
from tests.servers.world import Group, Message

TWEETS = "osact4/OSACT2020-sharedTask-dev.txt"
MEMBERS = 100
SPAN_SECONDS = 600  # long enough for strikes to add up, and too short for a warning to go stale
PATIENCE_SECONDS = 180

Actions = dict[str, list[str]]  # by message id


def post(server: Server, group: Group, tweets: list[str], export: Path) -> list[Message]:
    """Have members post the tweets, a third of them as replies, and export that chat."""
    chance, start = random.Random(0), time.time() - SPAN_SECONDS
    members = [server.join(group, f"Member {number}") for number in range(MEMBERS)]
    messages: list[Message] = []
    rows = []
    for number, text in enumerate(tweets):
        author = chance.choice(members)
        parent = chance.choice(messages[-20:]) if messages and chance.random() < 1 / 3 else None
        at = int(start + SPAN_SECONDS * number / len(tweets))
        messages.append(server.post(group, author, text, reply_to=parent, at=at))
        row = {"id": messages[-1].id, "author": author.id, "time": at, "text": text}
        rows.append(json.dumps(row | {"reply_to": parent and parent.id}))
    export.write_text("\n".join(rows))
    return messages


def predict(export: Path) -> Actions:
    command = [sys.executable, "-m", "bot", "simulate", str(export), "--json"]
    decisions = json.loads(subprocess.check_output(command))["decisions"]
    # Distress raises an alert but never opens a case, so there is none to compare it with.
    return {each["message_id"]: each["actions"] for each in decisions if not each["distress"]}


async def recorded(bot: Process) -> Actions:
    async with open_database(bot.config) as database, database.transaction() as store:
        (group,) = await store.groups.ids()
        cases = await store.cases.latest(group, sys.maxsize)
    return {case.message_id: list(map(str, case.offence.actions)) for case in cases}


def differences(server: Server, messages: list[Message], predicted: Actions) -> Counter[str]:
    """Hold what the platform saw against the prediction."""
    (group,) = server.groups

    def authors(*actions: str) -> set[str]:
        return {m.author.id for m in messages if set(actions) & set(predicted.get(m.id, ()))}

    named = {member for each in server.posts for member in each.pings} - {group.owner.id}
    muted = {member.id for member in group.members if group.muted_until(member)}
    return Counter(
        deletions=sum(m.deleted != ("delete" in predicted.get(m.id, ())) for m in messages),
        notices=len(named ^ authors("warn", "mute")),
        mutes=len(muted ^ authors("mute")),
    )


async def compare(server: Server, tweets: list[str], folder: Path) -> bool:
    export = folder / "chat.jsonl"
    async with server, Process(server, folder) as bot:
        group = server.group()
        server.add_bot(group)
        await bot.start()
        await server.until(lambda: server.posts, PATIENCE_SECONDS)
        messages = post(server, group, tweets, export)
        await server.settled(quiet=1, seconds=PATIENCE_SECONDS)
        await bot.until(lambda now: now.get("rifq_backlog") == 0, PATIENCE_SECONDS)
        await bot.stop()
        live = await recorded(bot)
    predicted = predict(export)
    wrong = differences(server, messages, predicted)
    wrong["cases"] = sum(live.get(each.id) != predicted.get(each.id) for each in messages)
    for name, decided in (("predicted", predicted), ("live", live)):
        counts = Counter(action for actions in decided.values() for action in actions)
        print(f"{server.platform}, {len(messages)} messages, {name}:", dict(sorted(counts.items())))
    print(f"{server.platform}, differences:", dict(wrong))
    return not wrong.total()


def main(corpora: Annotated[Path, typer.Argument(help=f"A folder that holds {TWEETS}.")]) -> None:
    """Compare the live bot with the simulator, on both platforms."""
    lines = (corpora / TWEETS).read_text(encoding="utf-8").split("\n")
    # Telegram would take the corpus's stand-in for every name as one member, mentioned by all.
    tweets = [line.partition("\t")[0].replace("@USER", "") for line in lines if line]
    equal = []
    for platform in (TelegramServer, DiscordServer):
        with tempfile.TemporaryDirectory() as folder:
            equal.append(asyncio.run(compare(platform(), tweets, Path(folder))))
    sys.exit(not all(equal))


if __name__ == "__main__":
    typer.run(main)
