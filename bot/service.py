"""The running bot: one process, one store, and a station for each platform."""

import asyncio
import logging
import signal
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

from bot.config import Config
from bot.core import Core
from bot.directory import Directory
from bot.logs import start_logging
from bot.platforms.base import Platform
from bot.roster import Roster
from bot.station import Station
from bot.store.database import Database, open_database
from classifiers.classifier import Classifier
from classifiers.errors import InputError

log = logging.getLogger(__name__)

NO_TOKEN = """no bot token. Get one, then run this again:
  Telegram: send /newbot to @BotFather, then  export TELEGRAM_BOT_TOKEN=...
  Discord:  create an application at https://discord.com/developers/applications,
            open Bot, press Reset Token, then  export DISCORD_BOT_TOKEN=..."""


@dataclass(frozen=True, slots=True)
class Service:
    """A bot that is running."""

    database: Database
    stations: dict[Station, asyncio.Task[None]]

    async def idle(self) -> None:
        """Return once nothing is in hand or due."""
        for station, task in self.stations.items():
            if not task.done():
                await station.idle()

    async def failure(self) -> None:
        """Wait while any platform works. One that cannot is reported, and leaves the others be."""
        working = set(self.stations.values())
        while working:
            failed, working = await asyncio.wait(working, return_when=asyncio.FIRST_COMPLETED)
            for task in failed:
                if not working and len(failed) == 1:
                    task.result()
                log.error("One platform has stopped: %s", task.exception())
        raise InputError("no platform is left running")


def serve(config: Config) -> None:
    """Run until SIGTERM or Ctrl-C."""
    start_logging(config.secrets)
    with suppress(KeyboardInterrupt, asyncio.CancelledError):
        asyncio.run(_serve(config))


async def _serve(config: Config) -> None:
    main = asyncio.current_task()
    loop = asyncio.get_running_loop()
    signal.signal(signal.SIGTERM, lambda *_: main and loop.call_soon_threadsafe(main.cancel))
    async with running(config) as service:
        await service.failure()


@asynccontextmanager
async def running(config: Config, classifier: Classifier | None = None) -> AsyncIterator[Service]:
    if not (config.telegram.token or config.discord.token):
        raise InputError(NO_TOKEN)
    classifier = classifier or Classifier.load(config.model)
    async with open_database(config) as database:
        directory = Directory(database)
        await directory.refresh()
        stations = [
            Station(Core(config, database, directory, classifier, platform, Roster(platform)))
            for platform in _platforms(config)
        ]
        tasks = {station: asyncio.create_task(station.run()) for station in stations}
        try:
            yield Service(database, tasks)
        finally:
            for task in tasks.values():
                task.cancel()
            await asyncio.gather(*tasks.values(), return_exceptions=True)


def _platforms(config: Config) -> Iterator[Platform]:
    # Each library is imported only if it is used, which saves its memory.
    if config.telegram.token:
        from bot.platforms.telegram.adapter import TelegramPlatform

        yield TelegramPlatform(config.telegram)
    if config.discord.token:
        from bot.platforms.discord.adapter import DiscordPlatform

        yield DiscordPlatform(config.discord)
