"""Commands, through the running bot, on a small store and on a large one."""

import tempfile
import time
from collections.abc import AsyncIterator, Callable, Sequence
from itertools import cycle
from statistics import median

from benchmarks.speed.results import Measurement
from bot.config import Config
from bot.domain.cases import Case, Evidence, Origin, Status
from bot.runtime.service import running
from bot.store.cases import Counters
from bot.store.database import Transaction
from bot.store.tallies import Measure
from classifiers.taxonomy import Category
from policies.decision import Action, Offence
from policies.durations import DAY
from tests.servers.discord import DiscordServer
from tests.servers.world import RIGHTS, Ask, Group, User

SMALL = 1_000
CASES_A_MEMBER = 20
DAYS = 25
ASKS = 9  # each about another member
# The order matters: a member is muted before being unmuted, and leaves last.
ABOUT_A_MEMBER = (
    "history", "protect", "purge", "mute", "unmute", "clearstrikes", "kick", "ban", "unban",
)  # fmt: skip


async def _fill(store: Transaction, count: int, members: Sequence[User]) -> None:
    """Give the first group a month of cases, a tenth of them waiting for review."""
    now, categories = time.time(), list(Category)
    for day in range(DAYS):
        moment, cases = now - day * DAY, []
        for number in range(day + 1, count + 1, DAYS):
            place = number // CASES_A_MEMBER
            author = members[place].id if place < len(members) else str(place)
            category = categories[number % len(categories)]
            offence = Offence(
                f"1:{number}",
                author,
                moment,
                None,
                (category,),
                True,
                0.5,
                actions=(Action.DELETE,),
                strike=number % CASES_A_MEMBER == 1,
            )
            status = Status.CLOSED if number % 10 else Status.OPEN
            evidence = Evidence(f"رسالة {number}", "عضو")
            cases.append(Case(1, number, offence, Origin.POLICY, status, now, evidence=evidence))
        await store.cases.add(cases)
        await store.tallies.add(
            ((1, Measure.CATEGORY, c.offence.categories[0]) for c in cases), moment
        )
    await store.cases.advance({1: Counters(last_case=count, revision=0)})


def _commands(server: DiscordServer, group: Group) -> dict[str, Callable[[User], Ask]]:
    """Give a way to run each command, about a member or as one."""
    # One admin alone would pass the limit on a person's requests.
    admins = cycle([server.join(group, f"Admin {number}", *RIGHTS) for number in range(ASKS)])

    def order(name: str, **options: object) -> Ask:
        return server.command(group, next(admins), name, **options)

    return {
        "cases": lambda _: order("cases"),
        "stats": lambda _: order("stats"),
        "helpline": lambda member: order("helpline", text=member.name),
        "unfriend": lambda member: server.command(group, member, "unfriend"),
        "tell": lambda member: server.command(group, member, "tell", description="يضايقني عضو"),
        "del": lambda member: order("del", reply_to=server.post(group, member, "مرحبا")),
        **{name: lambda member, name=name: order(name, member=member) for name in ABOUT_A_MEMBER},
    }


async def _time(server: DiscordServer, asked: Ask) -> float:
    """Discord's answers are private, which tells them from an earlier command's notice."""
    answer, *_ = await server.until(
        lambda: [post for post in server.answers(asked) if post.only], seconds=60
    )
    await server.settled(seconds=60)
    return 1000 * (answer.sent_at - asked.time)


async def _milliseconds(count: int) -> dict[str, float]:
    async with DiscordServer() as server:
        group = server.group()
        members = [server.join(group, f"Member {number}") for number in range(ASKS)]
        server.add_bot(group)
        with tempfile.TemporaryDirectory() as folder:
            config = Config.model_validate(
                {"data_dir": folder, "key_dir": folder, "discord": server.settings}
            )
            async with running(config) as service:
                await server.settled(quiet=1)
                await service.database.transact(lambda store: _fill(store, count, members))
                return {
                    name: median([await _time(server, ask(member)) for member in members])
                    for name, ask in _commands(server, group).items()
                }


async def measure(count: int) -> AsyncIterator[Measurement]:
    small, large = await _milliseconds(SMALL), await _milliseconds(count)
    for name in small:
        beside = (f"{SMALL:,}", small[name])
        yield Measurement(f"`/{name}`, {count:,} cases", " ms", large[name], beside, under=2)
