"""Fetching updates, and confirming each only once the core has stored what it calls for.

The library's own updater confirms them as soon as they are queued, so a crash would lose them.
"""

import logging
import math
import time
from collections.abc import Awaitable, Callable

from telegram import Bot
from telegram.error import Conflict

from bot.pacing.retry import retry
from bot.platforms.base import TransientError
from bot.platforms.telegram.client import connecting
from bot.platforms.telegram.content import Raw
from bot.platforms.telegram.updates import ALLOWED_UPDATES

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
    webhook_cleared = False

    async def fetch() -> list[Raw]:
        nonlocal webhook_cleared
        query = {"offset": offset, "timeout": POLL_SECONDS, "allowed_updates": ALLOWED_UPDATES}
        with connecting("Fetching updates failed"):
            if not webhook_cleared:
                webhook_cleared = await bot.delete_webhook()
                contact.made()
            try:
                return list(
                    await bot.do_api_request("getUpdates", query, read_timeout=POLL_SECONDS + 10)
                )
            except Conflict:
                contact.contested()
                raise TransientError from None

    while True:
        updates = await retry(fetch, on=TransientError, longest=15)
        contact.made()
        if updates:
            await deliver(updates)
        # With nothing to confirm there is no offset, since ids restart after an idle week.
        offset = updates[-1]["update_id"] + 1 if updates else None
