"""Receiving updates by webhook. Telegram sends each again until it is answered with success."""

import asyncio
import logging
import secrets
from contextlib import suppress

from aiohttp import web
from telegram import Bot
from telegram.error import BadRequest

from bot import clock
from bot.config import TelegramConfig
from bot.pacing.retry import retry
from bot.platforms.base import RefusedError, TransientError
from bot.platforms.listening import listening
from bot.platforms.telegram.client import connecting, translated
from bot.platforms.telegram.receiving import POLL_SECONDS, Contact, Deliver
from bot.platforms.telegram.updates import ALLOWED_UPDATES
from classifiers.errors import InputError

log = logging.getLogger(__name__)

_SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"
_RETRIED_WITHIN = 120


async def listen(bot: Bot, config: TelegramConfig, deliver: Deliver, contact: Contact) -> None:
    secret = config.webhook_secret.get_secret_value() or secrets.token_urlsafe(32)

    async def receive(request: web.Request) -> web.Response:
        given = request.headers.get(_SECRET_HEADER, "").encode(errors="replace")
        if not secrets.compare_digest(given, secret.encode()):
            raise web.HTTPForbidden
        try:
            update = await request.json()
        except (ValueError, RecursionError):
            raise web.HTTPBadRequest from None
        await deliver([update])
        return web.Response()

    routes, address = [web.post("/{path:.*}", receive)], (config.webhook_host, config.webhook_port)
    async with listening(routes, *address, setting="telegram.webhook_port"):
        await retry(lambda: _register(bot, config, secret), on=TransientError, longest=60)
        contact.made()
        while True:
            await asyncio.sleep(POLL_SECONDS)
            with suppress(RefusedError, TransientError), translated():
                await _check(bot, config, contact)


async def _register(bot: Bot, config: TelegramConfig, secret: str) -> None:
    with connecting("The webhook could not be set"):
        try:
            await bot.set_webhook(
                config.webhook_url, secret_token=secret, allowed_updates=ALLOWED_UPDATES
            )
        except BadRequest as error:
            if "failed to resolve host" in error.message.lower():  # DNS may be down, or behind
                raise
            raise InputError(
                "Telegram refused the webhook: webhook_url must be public HTTPS, "
                "and webhook_secret only letters, digits, _ and -"
            ) from None


async def _check(bot: Bot, config: TelegramConfig, contact: Contact) -> None:
    """A quiet group and a broken proxy look the same from here, but not to Telegram."""
    status = await bot.get_webhook_info()
    failed_at = status.last_error_date.timestamp() if status.last_error_date else 0
    if status.url != config.webhook_url:
        contact.contested()
    elif status.pending_update_count and clock.now() - failed_at < _RETRIED_WITHIN:
        log.error("Telegram cannot deliver to webhook_url: %s", status.last_error_message)
    else:
        contact.made()
