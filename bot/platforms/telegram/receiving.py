"""Fetching updates, and confirming each only once the core has stored what it calls for.

The library's own updater confirms them as soon as they are queued, so a crash would lose them.
"""

import asyncio
import logging
import math
import time
from collections import deque
from collections.abc import Callable

from telegram import Bot
from telegram.error import Conflict

from bot.pacing.retry import retry
from bot.platforms.base import TransientError
from bot.platforms.telegram.client import connecting
from bot.platforms.telegram.content import Raw
from bot.platforms.telegram.updates import ALLOWED_UPDATES

log = logging.getLogger(__name__)

POLL_SECONDS = 25
WINDOW = 100  # Telegram shows no more until the first of them are confirmed
NEAR_SECONDS = 0.02  # about what half a window takes to judge
_CONFLICT = (
    "Another program is using this Telegram token, and the two are taking each other's messages. "
    "Stop one of them, or give each a token of its own."
)

Deliver = Callable[[list[Raw]], asyncio.Future[None]]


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
    """Fetch and deliver updates until cancelled.

    With a backlog, one half of the window is confirmed and replaced while the other is judged.
    That takes twice the calls, so it is done only while Telegram answers quickly.
    """
    in_hand: deque[tuple[int, asyncio.Future[None]]] = deque()  # each with its last update's id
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
        asked_at = time.monotonic()
        updates = await retry(fetch, on=TransientError, longest=15)
        contact.made()
        overlapping = len(updates) == WINDOW and time.monotonic() - asked_at < NEAR_SECONDS
        new = [each for each in updates if not in_hand or each["update_id"] > in_hand[-1][0]]
        parts = [new[: WINDOW // 2], new[WINDOW // 2 :]] if overlapping else [new]
        in_hand.extend((part[-1]["update_id"], deliver(part)) for part in parts if part)
        offset = None  # with nothing to confirm there is none, since ids restart after an idle week
        while len(in_hand) > (1 if overlapping else 0):
            last, storing = in_hand.popleft()
            await storing
            offset = last + 1
