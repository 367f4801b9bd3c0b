"""The queue of updates, drained by long polling or by a webhook."""

import asyncio
import itertools
import time
from collections import deque
from contextlib import suppress

import aiohttp
import orjson

from tests.servers.base import ApiError

BATCH = 100
PRESS_LIFETIME = 150
OTHER_POLLER = (
    "Conflict: terminated by other getUpdates request; "
    "make sure that only one bot instance is running"
)
WEBHOOK_ACTIVE = (
    "Conflict: can't use getUpdates method while webhook is active; "
    "use deleteWebhook to delete the webhook first"
)


class Updates:
    def __init__(self):
        self.pending = deque()  # of id, JSON and expiry
        self.next_id = 1000
        self.allowed = None
        self.webhook = ""
        self.polls = 0  # waiting now
        self._poller = None
        self._news = asyncio.Event()
        self._pusher = None

    def add(self, kind, payload):
        if (
            kind in self.allowed
            if self.allowed
            else kind not in ("chat_member", "message_reaction")
        ):
            lifetime = PRESS_LIFETIME if kind == "callback_query" else 24 * 3600
            update = orjson.Fragment(orjson.dumps({"update_id": self.next_id, kind: payload}))
            self.pending.append((self.next_id, update, time.time() + lifetime))
            self.next_id += 1
            self._wake()

    async def poll(self, offset, limit, seconds):
        if self.webhook:
            raise ApiError(409, WEBHOOK_ACTIVE)
        self._poller = poller = object()
        self._wake()
        while self.pending and (self.pending[0][0] < offset or self.pending[0][2] < time.time()):
            self.pending.popleft()
        if not self.pending:
            self.polls += 1
            try:
                with suppress(TimeoutError):
                    async with asyncio.timeout(seconds):
                        await self._news.wait()
            finally:
                self.polls -= 1
        if self._poller is not poller:
            raise ApiError(409, OTHER_POLLER)
        batch = itertools.islice(self.pending, min(limit, BATCH))
        return [update for _, update, expiry in batch if expiry > time.time()]

    def push_to(self, url, secret=None):
        """Set the webhook, or with no address remove it."""
        if self._pusher:
            self._pusher.cancel()
        self.webhook = url
        self._pusher = asyncio.create_task(self._push(secret)) if url else None

    async def _push(self, secret):
        assert self.webhook.startswith("http://127.0.0.1:"), "webhooks stay on this machine"
        headers = {"Content-Type": "application/json"}
        headers |= {"X-Telegram-Bot-Api-Secret-Token": secret} if secret else {}
        async with aiohttp.ClientSession(headers=headers) as session:
            while True:
                if not self.pending:
                    await self._news.wait()
                elif await self._accepted(session, orjson.dumps(self.pending[0][1])):
                    self.pending.popleft()
                else:
                    await asyncio.sleep(0.1)

    async def _accepted(self, session, body):
        with suppress(aiohttp.ClientError):
            async with session.post(self.webhook, data=body) as response:
                return response.ok
        return False

    def _wake(self):
        self._news.set()
        self._news = asyncio.Event()
