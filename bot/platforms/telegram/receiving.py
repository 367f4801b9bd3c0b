"""Fetching updates, and confirming each only once the core has stored what it calls for.

The library's own updater confirms them as soon as they are queued, so a crash would lose them.
"""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable

from telegram import Bot
from telegram.error import Conflict, EndPointNotFound, InvalidToken, TelegramError

from bot.platforms.telegram.client import WRONG_TOKEN, wait_after
from bot.platforms.telegram.content import Raw
from bot.platforms.telegram.updates import ALLOWED_UPDATES
from bot.retry import backoff
from classifiers.errors import InputError

log = logging.getLogger(__name__)

POLL_SECONDS = 25
_CONFLICT = (
    "Another program is using this Telegram token, and the two are taking each other's messages. "
    "Stop one of them, or give each a token of its own."
)

Deliver = Callable[[list[Raw]], Awaitable[None]]


class Contact:
    """Whether Telegram has lately answered, and with no rival for its updates."""

    def __init__(self) -> None:
        self._made_at = self._contested_at = -math.inf

    @property
    def sound(self) -> bool:
        return self._contested_at < time.monotonic() - 2 * POLL_SECONDS < self._made_at

    def made(self) -> None:
        self._made_at = time.monotonic()

    def contested(self) -> None:
        log.error(_CONFLICT)
        self._contested_at = time.monotonic()


async def poll(bot: Bot, deliver: Deliver, contact: Contact) -> None:
    offset: int | None = None
    failures, webhook_cleared = 0, False
    while True:
        try:
            if not webhook_cleared:
                webhook_cleared = await bot.delete_webhook()
                contact.made()
            updates: list[Raw] = await bot.do_api_request(
                "getUpdates",
                {"offset": offset, "timeout": POLL_SECONDS, "allowed_updates": ALLOWED_UPDATES},
                read_timeout=POLL_SECONDS + 10,
            )
        except (InvalidToken, EndPointNotFound):  # the second is a raw request's name for it
            raise InputError(WRONG_TOKEN) from None
        except TelegramError as error:
            if isinstance(error, Conflict):
                contact.contested()
            else:
                log.warning("Fetching updates failed, and will be tried again: %s", error)
            await asyncio.sleep(wait_after(error) or backoff(failures, 15))
            failures += 1
            continue
        failures = 0
        contact.made()
        if updates:
            await deliver(updates)
        # With nothing to confirm there is no offset, since ids restart after an idle week.
        offset = updates[-1]["update_id"] + 1 if updates else None
