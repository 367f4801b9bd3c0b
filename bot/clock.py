"""The time as the platforms tell it, which is the only time that the bot goes by.

A host's clock may be wrong, or may jump. So the time is counted on the monotonic clock, from the
host's time at start, and is corrected whenever a platform's answer shows it to be off.
"""

import logging
import time
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from functools import lru_cache

from policies.durations import MINUTE

log = logging.getLogger(__name__)

TOLERANCE_SECONDS = 2  # platforms give whole seconds, and their machines differ a little
REPORTED_SKEW_SECONDS = 10


def elapsed() -> float:
    """Return seconds on a clock that nobody can set."""
    return time.monotonic()


def host_time() -> float:
    return time.time()


@dataclass(slots=True)
class _Setting:
    offset: float  # from `elapsed` to the platforms' time
    answered: bool = False  # a platform has answered since the start
    dated: bool = False  # and has given the date in its answer


_setting = _Setting(host_time() - elapsed())


def restart() -> None:
    """Go by the host's clock until a platform answers."""
    _setting.offset = host_time() - elapsed()
    _setting.answered = _setting.dated = False


def now() -> float:
    """Return seconds since the epoch."""
    return elapsed() + _setting.offset


def offset() -> float:
    """Return a value that changes only when the time is corrected."""
    return _setting.offset


def is_checked() -> bool:
    """Say whether a platform has had the chance to correct the time."""
    return _setting.answered


def hear_answer(date_header: str | None, asked_at: float) -> None:
    """Check the time against an answer to a request that was sent at `asked_at`, by `elapsed`.

    The answer was dated at some moment between then and now, so a slow one corrects nothing.
    """
    _setting.answered = True
    if (date := _parse_date(date_header)) is None:
        return
    _setting.dated = True
    is_behind = now() < date - TOLERANCE_SECONDS
    is_ahead = asked_at + _setting.offset > date + 1 + TOLERANCE_SECONDS
    if is_behind or is_ahead:
        _correct(date + 0.5)


def hear_message(sent_at: float) -> None:
    """Catch up with a message's date, if answers have none, as a self-hosted server's may not."""
    if not _setting.dated and now() < sent_at - TOLERANCE_SECONDS:
        _correct(sent_at)


def describe_skew() -> str | None:
    """Say how wrong the host's clock is, if it is wrong enough to be worth mending."""
    skew = host_time() - now()
    if abs(skew) < REPORTED_SKEW_SECONDS or not is_checked():
        return None
    seconds = abs(skew)
    amount = (
        f"{seconds:.0f} seconds" if seconds < 5 * MINUTE else f"{seconds / MINUTE:,.0f} minutes"
    )
    return f"this machine's clock is {amount} {'fast' if skew > 0 else 'slow'}"


def _correct(moment: float) -> None:
    _setting.offset = moment - elapsed()
    if skew := describe_skew():
        log.warning("Going by the platform's time, since %s", skew)


@lru_cache(maxsize=4)  # a second's answers all have the same one
def _parse_date(header: str | None) -> int | None:
    try:
        parts = parsedate_tz(header)
        return mktime_tz(parts) if parts else None
    except (ValueError, OverflowError):
        return None
