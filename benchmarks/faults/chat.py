"""A chat in which it is known what each message is owed."""

import random
import re
import time
from collections import Counter
from contextlib import suppress

from benchmarks.faults.trial import BLOCKED_WORD, INSULT
from bot.store.opening import open_database
from bot.store.tallies import Measure
from tests.bot.stage import shown
from tests.servers.base import Server
from tests.servers.process import Process
from tests.servers.world import Group, Message, User

# A second strike mutes for longer, so that a doubled one shows on the platform.
POLICY = {
    "rules": [],
    "blocked_words": [BLOCKED_WORD],
    "blocked": {"actions": ["delete", "warn"], "strike": True},
    "strikes": {"ladder": [{"at": 1, "mute": "1h"}, {"at": 2, "mute": "1d"}]},
}
FIRST_MUTE = 3_600
COUNTED = re.compile(r"Other cases: (\d+)")


class TrialChat:
    """Groups in which each insult comes from a new member, and so is owed exactly one strike."""

    def __init__(self, server: Server, groups: int, seed: int) -> None:
        self.server, self.chance = server, random.Random(seed)
        self.groups = [server.group() for _ in range(groups)]
        for group in self.groups:
            server.add_bot(group)
        self.insults: list[Message] = []
        self.harmless: list[Message] = []
        self.warned: list[User] = []
        self._regulars = {group: server.join(group, "Regular") for group in self.groups}

    def insult(self, group: Group) -> Message:
        author = self.server.join(group, f"Offender {len(self.insults):05}")
        text = f"{INSULT} {len(self.insults)}"  # a repeated one would be scored only once
        self.insults.append(self.server.post(group, author, text))
        return self.insults[-1]

    def chat(self, count: int) -> None:
        for _ in range(count):
            group, draw = self.chance.choice(self.groups), self.chance.random()
            if draw < 0.1:
                self.insult(group)
            else:
                text = f"صباح الخير {len(self.harmless)}"
                self.harmless.append(self.server.post(group, self._regulars[group], text))

    def order(self) -> None:
        """Have an admin warn someone. Only Telegram keeps a command for a bot that is down."""
        if self.server.platform == "telegram":
            group = self.chance.choice(self.groups)
            self.warned.append(self.server.join(group, "Warned"))
            self.server.command(group, group.owner, "warn", member=self.warned[-1])

    async def audit(self, bot: Process, seconds: float) -> Counter[str]:
        """Let the bot catch up, stop it, and count what is missing or was done twice."""
        with suppress(TimeoutError):
            await self.server.until(lambda: all(each.deleted for each in self.insults), seconds)
            await self.server.delivered(seconds)
            await bot.until(
                lambda now: now.get("rifq_backlog") == now.get("rifq_overflow") == 0, seconds
            )
        wrong = Counter({"unclean exits": await bot.stop() != 0})
        wrong["innocent messages deleted"] = sum(each.deleted for each in self.harmless)
        async with open_database(bot.config) as database, database.transaction() as store:
            for member in (*self.warned, *(each.author for each in self.insults)):
                cases = await store.cases.of_member(member.id)
                wrong["cases lost"] += not cases
                wrong["strikes lost"] += not any(case.offence.strike for case in cases)
                wrong["strikes doubled"] += sum(case.strikes for case in cases) > 1
            tallies = [await store.tallies.since(group, 0) for group in await store.groups.ids()]
        decided = sum(each[Measure.ACTION]["delete"] for each in tallies)
        wrong["decided twice"] = max(0, decided - len(self.insults))
        for each in self.insults:
            group = each.channel.group
            until = group.muted_until(each.author)
            wrong["deletions lost"] += not each.deleted
            wrong["mutes lost or too long"] += not until or until > time.time() + FIRST_MUTE + 2
        wrong["notices lost"] = sum(map(self.notices_lost, self.groups))
        return +wrong

    def notices_lost(self, group: Group) -> int:
        """In a raid, a notice names some members and only counts the rest."""
        posts = self.server.posts_in(group)
        named = {member for post in posts for member in post.pings}
        # A notice that was posted twice must not make up for one that was lost.
        counted = sum(int(n) for text in set(map(shown, posts)) for n in COUNTED.findall(text))
        authors = {each.author.id for each in self.insults if each.channel.group is group}
        return max(0, len(authors - named) - counted)
