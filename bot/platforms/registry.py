"""The platforms that Rifq can serve. No other part of the core imports an adapter."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from bot.config import Config
from bot.platforms.base import Platform


@dataclass(frozen=True, slots=True)
class Registration:
    """What the core can do with a platform that has a token."""

    create_adapter: Callable[[], Platform]
    diagnose: Callable[[], Awaitable[list[str]]]  # for `rifq doctor`
    chat_ids: str  # a pattern for what `Platform.locate` takes


def _telegram(config: Config) -> Registration:
    from bot.platforms.telegram.adapter import TelegramPlatform
    from bot.platforms.telegram.diagnosis import diagnose

    table = config.telegram
    return Registration(
        partial(TelegramPlatform, table), partial(diagnose, table), r"-\d{1,16}|@\w{1,32}"
    )


def _discord(config: Config) -> Registration:
    from bot.platforms.discord.adapter import DiscordPlatform
    from bot.platforms.discord.diagnosis import diagnose

    table = config.discord
    return Registration(partial(DiscordPlatform, table), partial(diagnose, table), r"\d{15,19}")


# By the name of each one's table in the settings. A library is imported only if its platform has
# a token, which saves memory.
_PLATFORMS = {"telegram": _telegram, "discord": _discord}


def enabled_platforms(config: Config) -> dict[str, Registration]:
    tables = config.platforms
    return {name: load(config) for name, load in _PLATFORMS.items() if tables[name].token}
