"""The Bot API client, and its errors in the core's terms."""

import logging
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from telegram import Bot
from telegram.error import (
    BadRequest,
    ChatMigrated,
    EndPointNotFound,
    Forbidden,
    InvalidToken,
    RetryAfter,
    TelegramError,
)
from telegram.warnings import PTBUserWarning

from bot.config import TelegramConfig
from bot.domain.refusals import Refusal
from bot.pacing.retry import retry
from bot.platforms.base import RefusedError, TransientError
from bot.platforms.telegram.transport import Transport
from classifiers.errors import InputError

log = logging.getLogger(__name__)

WRONG_TOKEN = (
    "Telegram does not accept the token. Send /newbot (or /token) to @BotFather in Telegram, "
    "and put the whole token that it gives in TELEGRAM_BOT_TOKEN."
)
_TOKEN = re.compile(r"[\w:.-]+", re.ASCII)
_REFUSALS = {
    "not enough rights": Refusal.NO_RIGHT,
    "need administrator rights": Refusal.NO_RIGHT,
    "chat_admin_required": Refusal.NO_RIGHT,
    "user is an administrator": Refusal.OUTRANKED,
    "can't remove chat owner": Refusal.OUTRANKED,
    "for supergroup": Refusal.BASIC_GROUP,
    "user not found": Refusal.NOT_A_MEMBER,
    "member not found": Refusal.NOT_A_MEMBER,
    "participant_id_invalid": Refusal.NOT_A_MEMBER,
    "user_not_participant": Refusal.NOT_A_MEMBER,
    "chat not found": Refusal.UNREACHABLE,
    "thread not found": Refusal.UNREACHABLE,
    "topic_closed": Refusal.CLOSED_TOPIC,
}

# Updates are fetched raw on purpose, and either type of `retry_after` is understood.
warnings.filterwarnings("ignore", "Please use 'Bot.getUpdates'", PTBUserWarning)
warnings.filterwarnings("ignore", ".*`retry_after`", PTBUserWarning)


def create_bot(config: TelegramConfig) -> Bot:
    token = config.token.get_secret_value()
    if not _TOKEN.fullmatch(token):
        raise InputError(WRONG_TOKEN)
    requests = Transport(config)
    return Bot(
        token,
        base_url=f"{config.api_url}/bot",
        base_file_url=f"{config.api_url}/file/bot",
        request=requests,
        get_updates_request=requests,
    )


async def sign_in(bot: Bot) -> None:
    """Wait for Telegram to be reachable."""

    async def attempt() -> None:
        with connecting("Telegram cannot be reached"):
            await bot.initialize()

    await retry(attempt, on=TransientError, longest=30)


@contextmanager
def connecting(failure: str) -> Iterator[None]:
    """Log a failure to connect, and raise it as transient unless the token is wrong."""
    try:
        yield
    except (InvalidToken, EndPointNotFound):  # the second is a raw request's name for the first
        raise InputError(WRONG_TOKEN) from None  # the library's own error would quote the token
    except TelegramError as error:
        log.warning("%s, and will be tried again: %s", failure, error)
        raise TransientError(_wait_after(error)) from None


def _wait_after(error: TelegramError) -> float | None:
    if not isinstance(error, RetryAfter):
        return None
    wait = error.retry_after
    return wait.total_seconds() if isinstance(wait, timedelta) else wait


@contextmanager
def translated(*harmless: str) -> Iterator[None]:
    """Raise the core's errors for the library's, and ignore those that say a `harmless` thing."""
    try:
        yield
    except BadRequest as error:  # a NetworkError by class, but never worth a retry
        said = error.message.lower()
        if not any(phrase in said for phrase in harmless):
            known = (refusal for phrase, refusal in _REFUSALS.items() if phrase in said)
            raise RefusedError(next(known, Refusal.OTHER)) from None
    except (Forbidden, ChatMigrated):
        raise RefusedError(Refusal.UNREACHABLE) from None
    except TelegramError as error:
        raise TransientError(_wait_after(error)) from None
