"""The command menus. They shape what people are offered, and authorise nothing."""

import logging
from collections.abc import Sequence

from telegram import (
    Bot,
    BotCommand,
    BotCommandScopeAllChatAdministrators,
    BotCommandScopeDefault,
)
from tenacity import stop_after_attempt

from bot.domain.requests import CONFIDENTIAL_COMMANDS
from bot.pacing.retry import retry
from bot.platforms.base import MenuEntry, RefusedError, TransientError
from bot.platforms.telegram.client import translated

log = logging.getLogger(__name__)
_ATTEMPTS = 8


async def register(bot: Bot, menu: Sequence[MenuEntry]) -> None:
    scopes = (
        (BotCommandScopeDefault(), [entry for entry in menu if entry.right is None]),
        (BotCommandScopeAllChatAdministrators(), menu),
    )

    async def attempt() -> None:
        for scope, entries in scopes:
            for language, code in (("en", None), ("ar", "ar")):
                commands = [_command(entry, language) for entry in entries]
                with translated():
                    await bot.set_my_commands(commands, scope, language_code=code)

    try:
        await retry(attempt, on=TransientError, longest=30, give_up=stop_after_attempt(_ATTEMPTS))
    except (RefusedError, TransientError):
        log.warning("Telegram's command menu could not be set; the commands work all the same")


def _command(entry: MenuEntry, language: str) -> BotCommand:
    """Nobody else sees a member's command typed, nor a moderator's that names a victim."""
    is_private = entry.right is None or entry.name in CONFIDENTIAL_COMMANDS
    unseen = {"is_ephemeral": True} if is_private else {}
    return BotCommand(entry.name, entry.descriptions[language], api_kwargs=unseen)
