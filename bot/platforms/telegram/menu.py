"""The command menus. They shape what people are offered, and authorise nothing."""

import asyncio
import logging
from collections.abc import Sequence

from telegram import (
    Bot,
    BotCommand,
    BotCommandScopeAllChatAdministrators,
    BotCommandScopeDefault,
)
from telegram.error import BadRequest, TelegramError

from bot.platforms.base import MenuEntry
from bot.platforms.telegram.client import wait_after
from bot.retry import backoff

log = logging.getLogger(__name__)
_ATTEMPTS = 8


async def register(bot: Bot, menu: Sequence[MenuEntry]) -> None:
    scopes = (
        (BotCommandScopeDefault(), [entry for entry in menu if entry.right is None]),
        (BotCommandScopeAllChatAdministrators(), menu),
    )
    for attempt in range(_ATTEMPTS):
        try:
            for scope, entries in scopes:
                for language, code in (("en", None), ("ar", "ar")):
                    commands = [BotCommand(e.name, e.descriptions[language]) for e in entries]
                    await bot.set_my_commands(commands, scope, language_code=code)
            return
        except BadRequest:
            break
        except TelegramError as error:
            await asyncio.sleep(wait_after(error) or backoff(attempt, 30))
    log.warning("Telegram's command menu could not be set; the commands work all the same")
