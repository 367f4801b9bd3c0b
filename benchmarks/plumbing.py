"""Whether each hand-made piece of plumbing pays, beside what it stands in for.

    python -m benchmarks.plumbing

Figures are CPU time, the least of three rounds, so load hardly moves them.
"""

import asyncio
import tempfile
import threading
import time
import tracemalloc
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import discord
from sqlalchemy import insert, select
from sqlalchemy.ext.asyncio import create_async_engine
from telegram import Bot
from telegram.request import BaseRequest, HTTPXRequest

from benchmarks.speed.results import Measurement
from bot.config import TelegramConfig
from bot.platforms.discord.internals import RawClient
from bot.platforms.telegram import recent
from bot.platforms.telegram.client import create_bot
from bot.store import sqlite
from bot.store.tables import state
from policies.message import Person
from tests.servers.telegram import TelegramServer

ROUNDS = 3
CALLS, CALLS_AT_ONCE = 320, 16
CHANNELS = 3_000
TRANSACTIONS, STATEMENTS = 200, 6  # about as many statements as storing a batch's cases takes


def least_cpu(work: Callable[[], object]) -> float:
    def once() -> float:
        started = time.thread_time()
        work()
        return time.thread_time() - started

    return min(once() for _ in range(ROUNDS))


@contextmanager
def telegram_server() -> Iterator[TelegramServer]:
    """Serve from another thread, so that the server's time is not counted."""
    loop, server = asyncio.new_event_loop(), TelegramServer()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    asyncio.run_coroutine_threadsafe(server.__aenter__(), loop).result()
    try:
        yield server
    finally:
        asyncio.run_coroutine_threadsafe(server.__aexit__(), loop).result()


def transport() -> Iterator[Measurement]:
    async def call(server: TelegramServer, requests: BaseRequest) -> float:
        bot = Bot(server.token, f"{server.url}/bot", request=requests, get_updates_request=requests)
        async with bot:
            started = time.thread_time()
            for _ in range(CALLS // CALLS_AT_ONCE):
                await asyncio.gather(*(bot.delete_webhook() for _ in range(CALLS_AT_ONCE)))
            return (time.thread_time() - started) / CALLS * 1e6

    with telegram_server() as server:
        config = TelegramConfig.model_validate(server.settings)
        ours, theirs = (
            min(asyncio.run(call(server, create())) for _ in range(ROUNDS))
            for create in (lambda: create_bot(config).request, HTTPXRequest)
        )
    yield Measurement("A Telegram call", " µs", ours, ("the library's httpx", theirs), under=0.5)


class PlainRecent(recent.Recent):
    """The same sightings, as tuples in a deque."""

    def __init__(self) -> None:
        super().__init__()
        self._messages = deque(maxlen=recent.MESSAGES)

    def see(self, message: dict, author: Person, text: str) -> None:
        sighting = (message["chat"]["id"], message["message_id"], int(author.id))
        self._messages.append((recent._fingerprint(message, text), *sighting))
        self.meet(author)

    def author_of(self, chat: int, message: int) -> int | None:
        found = (row[3] for row in reversed(self._messages) if row[2] == message and row[1] == chat)
        return next(found, None)


def ring() -> Iterator[Measurement]:
    author = Person("5000001", "Sara")

    def fill(seen: recent.Recent) -> recent.Recent:
        for number in range(recent.MESSAGES):
            chat = {"id": -1_001_000_000_000 - number % 1_000}
            raw = {"chat": chat, "message_id": 1_000 + number, "date": number, "from": {"id": 1}}
            seen.see(raw, author, "مرحبا")
        return seen

    def measure(kind: type[recent.Recent]) -> tuple[float, float, float]:
        tracemalloc.start()
        seen = fill(kind())
        megabytes = tracemalloc.get_traced_memory()[0] / 1e6
        tracemalloc.stop()
        seeing = least_cpu(lambda: fill(seen)) / recent.MESSAGES * 1e6
        return seeing, least_cpu(lambda: seen.author_of(1, 1)) * 1e6, megabytes

    rows = (
        ("Remembering a message", " µs", 2),
        ("Looking for a reported message", " µs", 0.5),
        ("100,000 messages remembered", " MB", 0.5),
    )
    for (name, unit, under), ours, plain in zip(
        rows, measure(recent.Recent), measure(PlainRecent), strict=True
    ):
        yield Measurement(name, unit, ours, ("a deque", plain), under=under)


def sweep() -> Iterator[Measurement]:
    async def open_buckets(create: Callable[[], discord.Client]) -> float:
        def work() -> None:
            http = create().http
            for channel in range(CHANNELS):
                http.get_ratelimit(str(channel))

        return least_cpu(work) / CHANNELS * 1e6

    options = {"intents": discord.Intents.none()}
    ours = asyncio.run(open_buckets(lambda: RawClient("", "", **options)))
    theirs = asyncio.run(open_buckets(lambda: discord.Client(**options)))
    name = f"A first call to each of {CHANNELS:,} Discord channels"
    yield Measurement(name, " µs", ours, ("the library's sweep", theirs), under=0.5)


def dialect() -> Iterator[Measurement]:
    adding, reading = insert(state), select(state).limit(1)

    async def transact(driver: str) -> float:
        """Count every thread's time, since both drivers use one of their own."""
        with tempfile.TemporaryDirectory() as folder:
            engine = create_async_engine(f"{driver}:///{Path(folder, 'rifq.db')}")
            async with engine.begin() as connection:
                await connection.exec_driver_sql("PRAGMA journal_mode = WAL")
                await connection.run_sync(state.create)
            started = time.process_time()
            for number in range(TRANSACTIONS):
                async with engine.begin() as connection:
                    for key in range(STATEMENTS // 2):
                        await connection.execute(reading)
                        row = {"section": str(number), "key": str(key), "value": ""}
                        await connection.execute(adding, row)
            spent = time.process_time() - started
            await engine.dispose()
        return spent / TRANSACTIONS * 1e6

    ours, theirs = (
        min(asyncio.run(transact(driver)) for _ in range(ROUNDS))
        for driver in (sqlite.DRIVER, "sqlite+aiosqlite")
    )
    name = f"A transaction of {STATEMENTS} statements"
    yield Measurement(name, " µs", ours, ("aiosqlite", theirs), under=0.5)


if __name__ == "__main__":
    print("| Measure | Rifq | Beside | Result | Target | Met |\n|---|---|---|---|---|---|")
    print(*transport(), *ring(), *sweep(), *dialect(), sep="\n")
