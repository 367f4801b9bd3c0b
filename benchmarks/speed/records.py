"""/history, /cases and /stats, through the running bot, on a small store and on a large one."""

import tempfile
import time
from statistics import median

from benchmarks.speed.results import Measurement
from bot.config import Config
from bot.domain.cases import Case, Evidence, Origin, Status
from bot.runtime.service import running
from bot.store.database import Transaction
from bot.store.tallies import Measure
from classifiers.taxonomy import Category
from policies.decision import Action, Offence
from policies.durations import DAY
from tests.servers.discord import DiscordServer

SMALL, LARGE = 1_000, 1_000_000
CASES_A_MEMBER = 20
DAYS = 25
ASKS = 15


async def _fill(store: Transaction, count: int, member: str) -> None:
    """Give the first group a month of cases, a tenth of them waiting for review."""
    now, categories = time.time(), list(Category)
    for day in range(DAYS):
        moment, cases = now - day * DAY, []
        for number in range(day + 1, count + 1, DAYS):
            author = str(number // CASES_A_MEMBER) if number > CASES_A_MEMBER else member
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
            )
            status = Status.CLOSED if number % 10 else Status.OPEN
            evidence = Evidence(f"رسالة {number}", "عضو")
            cases.append(Case(1, number, offence, Origin.POLICY, status, now, evidence=evidence))
        await store.cases.add(cases)
        await store.tallies.add(
            ((1, Measure.CATEGORY, c.offence.categories[0]) for c in cases), moment
        )


async def _milliseconds(count: int) -> dict[str, float]:
    async with DiscordServer() as server:
        group = server.group()
        member = server.join(group, "Member")
        server.add_bot(group)
        with tempfile.TemporaryDirectory() as folder:
            config = Config.model_validate(
                {"data_dir": folder, "key_dir": folder, "discord": server.settings}
            )
            async with running(config) as service:
                await server.settled(quiet=1)
                await service.database.transact(lambda store: _fill(store, count, member.id))

                async def ask(name: str, **options: object) -> float:
                    asked = server.command(group, group.owner, name, **options)
                    (answer,) = await server.until(lambda: server.answers(asked), seconds=60)
                    return 1000 * (answer.sent_at - asked.time)

                commands = {"history": {"member": member}, "cases": {}, "stats": {}}
                return {
                    name: median([await ask(name, **options) for _ in range(ASKS)])
                    for name, options in commands.items()
                }


async def measure() -> list[Measurement]:
    small, large = await _milliseconds(SMALL), await _milliseconds(LARGE)
    return [
        Measurement(
            f"`/{name}`, a million cases", " ms", large[name], ("a thousand", small[name]), under=2
        )
        for name in small
    ]
