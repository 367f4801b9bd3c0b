"""The whole bot, run in the test's own process against a local server."""

import asyncio
import re
import time
from contextlib import AsyncExitStack
from dataclasses import replace
from types import SimpleNamespace

import pytest

from bot.config import Config
from bot.runtime.service import running
from classifiers.assessment import Assessment, Term
from classifiers.taxonomy import AIMS, Category, Signal

HARMLESS = "مرحبا"
MILD = "تفو عليك"
INSULT = "يا حمار"
UNSURE = "يا حمار p=0.6"
HATE = "يا عبد"
THREAT = "سأقتلك"

TERMS = {
    "حمار": Category.ANIMAL,
    "تفو": Category.GENERAL,
    "عبد": Category.RACISM,
    "سأقتلك": Category.THREAT,
}


class FakeClassifier:
    """Finds four words abusive.

    In a text, `p=0.6` sets its probability, `+game` a sure signal and `+game~` an unsure one.
    """

    thresholds = SimpleNamespace(unsure=0.5, sure=0.8)

    def assess(self, texts):
        return list(map(self._assess, texts))

    def signals(self, texts):
        return list(map(self._signals, texts))

    def _signals(self, text):
        return frozenset(map(Signal, re.findall(r"\+([a-z_]{4,})", text)))

    def _assess(self, text):
        signals = self._signals(text)
        aim = next((each for each in AIMS if each in signals), None)
        sure = frozenset(each for each in signals if f"+{each}~" not in text)
        return replace(self._score(text), aim=aim, signals=signals, sure_signals=sure)

    def _score(self, text):
        terms = tuple(Term(word, category) for word, category in TERMS.items() if word in text)
        if not terms:
            return Assessment(0.01)
        stated = re.search(r"p=([\d.]+)", text)
        probability = float(stated[1]) if stated else 0.99
        categories = tuple(term.category for term in terms)
        return Assessment(probability, True, probability >= self.thresholds.sure, categories, terms)


class Clock:
    """Lets time pass at once, for the bot and the servers alike."""

    def __init__(self, monkeypatch):
        self._ahead, real = 0, time.time
        monkeypatch.setattr(time, "time", lambda: real() + self._ahead)
        monkeypatch.setattr("bot.clock.elapsed", lambda: time.monotonic() + self._ahead)

    def advance(self, seconds):
        self._ahead += seconds


def shown(*posts):
    """Return what posts read as, without their invisible marks."""
    return re.sub("[\u200f\u2060\u2068\u2069]", "", "\n".join(post.text for post in posts))


def notices(server, group, member):
    return [post for post in server.posts_in(group) if member.id in post.pings]


def naming(server, group, member):
    """List the posts that give a member's number. Discord cannot ping one who has left."""
    return [post for post in server.posts_in(group) if f"Member {member.id[-4:]}" in shown(post)]


def in_about(seconds):
    return pytest.approx(time.time() + seconds, abs=20)


class Bot:
    """Starts, stops and waits for the bot. What it stores outlasts a restart."""

    def __init__(self, server, classifier, clock, data_dir):
        self.server, self.classifier, self.clock = server, classifier, clock
        self.settings = {"data_dir": data_dir, "language": "en", server.platform: server.settings}
        self.service = None
        self._running = AsyncExitStack()

    @property
    def config(self):
        return Config.model_validate(self.settings)

    async def launch(self, **settings):
        """Start without waiting for a connection. `settings` hold for later starts too."""
        self.settings |= settings
        self.service = await self._running.enter_async_context(
            running(self.config, self.classifier)
        )

    async def start(self, **settings):
        await self.launch(**settings)
        await self.settle()

    async def stop(self):
        await self._running.aclose()
        await self.server.until(lambda: not self.server.connected)

    async def restart(self, **settings):
        await self.stop()
        await self.start(**settings)

    async def settle(self):
        """Return once the bot has done all that is due, and a further look finds nothing new."""
        activity = None
        while activity != self._activity():
            activity = self._activity()
            await self.server.settled(quiet=0)
            for _ in range(50):  # what is still in a socket needs turns of the loop, not time
                await asyncio.sleep(0)
            await self.service.idle()

    def _activity(self):
        """Count messages too: Discord may hand a batch over just as the bot is found idle."""
        taken = sum(runner.intake.counts.total() for runner in self.service.runners)
        return len(self.server.calls), taken

    async def after(self, seconds):
        """Let time pass, and the bot do what has come due."""
        await self.settle()
        self.clock.advance(seconds)
        await self.settle()

    async def sees(self, *message, **details):
        """Post as `server.post` does, and return the message once it is dealt with."""
        posted = self.server.post(*message, **details)
        await self.settle()
        return posted

    async def answers(self, ask):
        await self.settle()
        return self.server.answers(ask)

    async def command(self, *command, **options):
        """Run a command as `server.command` does, and return what its maker was shown."""
        return await self.answers(self.server.command(*command, **options))

    async def press(self, post, user, words):
        return await self.answers(self.server.press(post, user, words))

    async def link(self, room, group, admin=None):
        """Make a room a group's review chat, as the bot says to, and return its last answer."""
        admin = admin or group.owner
        if self.server.platform == "discord":
            return shown(*await self.command(room, admin, "reviewchat"))
        code = shown(*await self.command(group, group.owner, "reviewchat")).split()[-1]
        return shown(*await self.command(room, admin, "reviewchat", code=code))

    async def cases(self, group):
        """List a group's stored cases, oldest first."""
        (runner,) = self.service.runners
        known = runner.context.groups.find(self.server.platform, group.id)
        async with self.service.database.transaction() as store:
            return await store.cases.numbered(known.id, range(1, 1_000))

    async def strikes(self, group, member):
        return sum(
            case.live and case.offence.strike and not case.offence.void
            for case in await self.cases(group)
            if case.author.id == member.id
        )
