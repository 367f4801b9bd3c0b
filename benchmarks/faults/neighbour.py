"""The hostile-neighbour trial: one group does its worst while another's insults are timed."""

import asyncio
import itertools
import random
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

import tomli_w

from benchmarks.faults.trial import BLOCKED_WORD, INSULT, MEGABYTE, TrialResult
from bot.domain import groups as stored
from bot.store.opening import open_database
from policies.schema import MAX_WORDS
from tests.servers.base import Server
from tests.servers.process import Process
from tests.servers.world import Group, User

LETTERS = "ابتثجحخدذرزسشصضطظعغفقكلمنهوي"
LONG_MESSAGES_A_SECOND = 100
PROBE_EVERY = 0.25
CPU_SECONDS = "process_cpu_seconds_total"
VICTIM_POLICY = {"rules": [], "blocked_words": [BLOCKED_WORD], "blocked": {"actions": ["delete"]}}


class HostileGroup:
    """Each method is one round of an attack, and keeps within every stated limit."""

    def __init__(self, server: Server) -> None:
        self._server, self._group = server, server.group("Hostile")
        server.add_bot(self._group)
        self._longest = 4_096 if server.platform == "telegram" else 4_000
        self._rounds = itertools.count()
        phrases = map(" ".join, itertools.product(["cat", "cats"], repeat=20))
        self._overlapping = list(itertools.islice(phrases, MAX_WORDS))

    def import_overlapping_phrases(self) -> None:
        self._import([f"round {next(self._rounds)}", *self._overlapping[1:]])

    def import_ligatures(self) -> None:
        self._import([f"{'ﷺ' * 10} {next(self._rounds)}" for _ in range(MAX_WORDS)])

    def list_changes(self) -> None:
        self._server.command(self._group, self._admin(), "policy", action="changes")

    def post_phrases(self) -> None:
        self._post("cats ")

    def post_ligatures(self) -> None:
        self._post("ﷺ")

    def ask_while_posts_hang(self) -> None:
        for action in ("send", "edit_original"):
            self._server.faults.script(action, "timeout", times=100, seconds=30)
        member = self._server.join(self._group, "Member")
        for _ in range(58):
            self._server.command(self._group, member, "mydata")
        for _ in range(50):
            self._server.command(None, self._server.user("Asker"), "help")

    def _import(self, entries: list[str]) -> None:
        file = ("policy.toml", tomli_w.dumps({"blocked_words": entries}).encode())
        self._server.command(self._group, self._admin(), "policy", action="import", file=file)

    def _admin(self) -> User:
        """A new admin each time, since each has a limit of their own."""
        return self._server.join(self._group, "Admin", "manage")

    def _post(self, piece: str) -> None:
        text = f"{next(self._rounds)} {piece * self._longest}"[: self._longest]
        self._server.post(self._group, self._server.join(self._group, "Member"), text)


async def neighbour(
    server: Server, folder: Path, seed: int, groups: int = 1_000, seconds: float = 10
) -> TrialResult:
    """Each attack lasts `seconds`, among `groups` groups that each have full word lists."""
    async with Process(server, folder, policy=VICTIM_POLICY) as bot:
        crowd = await _groups_with_full_lists(server, bot, groups, random.Random(seed))
        hostile, victim = HostileGroup(server), server.group("Victim")
        server.add_bot(victim)
        await bot.start()
        await bot.until(lambda now: now["rifq_groups"] == groups + 2, 300)
        for group in crowd:  # a list is compiled for its group's first message
            server.post(group, server.join(group, "Member"), "صباح الخير")
        await bot.until(lambda now: now["rifq_messages_total"] >= groups, 300)
        # The last of those lists are compiled only once a message behind them has been dealt with.
        await _slowest_deletion(server, victim, asyncio.sleep(0), PROBE_EVERY)

        attacks = (
            (hostile.import_overlapping_phrases, 2),
            (hostile.post_phrases, LONG_MESSAGES_A_SECOND),
            (hostile.import_ligatures, 2),
            (hostile.post_ligatures, LONG_MESSAGES_A_SECOND),
            (hostile.list_changes, 2),
            (hostile.ask_while_posts_hang, 0.5),
        )
        waits, sizes, listed = [], [], []
        for attack, a_second in attacks:
            before = await bot.until(bool)
            attacking = _repeat(attack, 1 / a_second, seconds)
            waits.append(await _slowest_deletion(server, victim, attacking, seconds))
            after = await bot.until(bool)
            sizes.append(after["process_resident_memory_bytes"] / MEGABYTE)
            busy = (after[CPU_SECONDS] - before[CPU_SECONDS]) / seconds
            listed.append(f"{attack.__name__.replace('_', ' ')} {waits[-1]:.2f} s ({busy:.0%} CPU)")
    return TrialResult(
        max(waits) < 1 and max(sizes) < 500,
        f"slowest deletion during: {', '.join(listed)}; "
        f"{groups:,} groups, {max(sizes):.0f} MB at most",
    )


async def _groups_with_full_lists(
    server: Server, bot: Process, count: int, chance: random.Random
) -> list[Group]:
    """Store groups that each block 2,000 words and allow 2,000, none shared with another."""

    def words() -> list[str]:
        return ["".join(chance.choices(LETTERS, k=7)) for _ in range(MAX_WORDS)]

    groups = [server.group() for _ in range(count)]
    async with open_database(bot.config) as database, database.transaction() as store:
        for group in groups:
            server.add_bot(group)
            settings = stored.Settings({"blocked_words": words(), "allowed_words": words()}, "en")
            await store.groups.add(
                stored.Group(0, server.platform, group.id, group.title, settings)
            )
    return groups


async def _repeat(action: Callable[[], None], every: float, seconds: float) -> None:
    start = time.monotonic()
    for turn in range(1, max(1, round(seconds / every)) + 1):
        action()
        await asyncio.sleep(start + turn * every - time.monotonic())


async def _slowest_deletion(
    server: Server, victim: Group, attacking: Awaitable[None], seconds: float
) -> float:
    insults = []

    def insult() -> None:
        insults.append(server.post(victim, server.join(victim, "Offender"), INSULT))

    await asyncio.gather(attacking, _repeat(insult, PROBE_EVERY, seconds))
    await server.until(lambda: all(each.deleted for each in insults), 300)
    return max(each.deleted_at - each.sent_at for each in insults)
