"""Discord's failures, as the two errors that the core knows."""

import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import aiohttp
import discord

from bot.domain.refusals import Refusal
from bot.pacing.retry import retry
from bot.platforms.base import RefusedError, TransientError
from bot.platforms.network import ForeignPageError, describe_failure

T = TypeVar("T")

UNKNOWN_CHANNEL, UNKNOWN_MESSAGE, UNKNOWN_BAN = 10003, 10008, 10026
UNKNOWN_MEMBER, UNKNOWN_USER = 10007, 10013
ALREADY_ACKNOWLEDGED, MISSING_ACCESS, MISSING_PERMISSIONS = 40060, 50001, 50013
OPENING_CHATS_TOO_FAST, EXPIRED_INTERACTION, TWO_FACTOR_REQUIRED = 40003, 50027, 60003
LONGEST_WAIT = 60
QUIET_FAILURES = 3

_REFUSALS = {
    UNKNOWN_MEMBER: Refusal.NOT_A_MEMBER,
    UNKNOWN_USER: Refusal.NOT_A_MEMBER,
    MISSING_PERMISSIONS: Refusal.NO_RIGHT,
    TWO_FACTOR_REQUIRED: Refusal.TWO_FACTOR,
    ALREADY_ACKNOWLEDGED: Refusal.OTHER,
}

log = logging.getLogger(__name__)


@contextmanager
def translated(*harmless: int) -> Iterator[None]:
    """Raise RefusedError or TransientError in the library's place; pass over `harmless` codes."""
    try:
        yield
    except discord.RateLimited as error:
        raise TransientError(error.retry_after) from error
    except discord.HTTPException as error:
        if _is_temporary(error):
            raise TransientError from error
        if error.code not in harmless:
            raise RefusedError(_refusal(error)) from error
    except (aiohttp.ClientError, OSError) as error:
        after = error.after if isinstance(error, ForeignPageError) else None
        raise TransientError(after) from OSError(describe_failure(error))


def _is_temporary(error: discord.HTTPException) -> bool:
    # What is owed must outlast a revoked token, to be done once the operator sets a new one.
    token_refused = error.status == 401 and error.code != EXPIRED_INTERACTION
    too_fast = error.status == 429 or error.code == OPENING_CHATS_TOO_FAST
    return token_refused or too_fast or error.status >= 500


def _refusal(error: discord.HTTPException) -> Refusal:
    if error.code in _REFUSALS:
        return _REFUSALS[error.code]
    if error.status in (401, 403, 404):
        return Refusal.UNREACHABLE
    log.warning("Discord refused a request with status %d, code %d", error.status, error.code)
    return Refusal.OTHER


async def until_answered(purpose: str, call: Callable[[], Awaitable[T]]) -> T:
    """Repeat a call until Discord answers it, for the work that the core does not retry."""

    async def attempt() -> T:
        with translated():
            return await call()

    def report(error: BaseException | None, failures: int) -> None:
        if failures > QUIET_FAILURES:
            cause = error and error.__cause__
            log.warning("Discord is not answering; still trying to %s: %s", purpose, cause)

    return await retry(attempt, on=TransientError, longest=LONGEST_WAIT, report=report)
