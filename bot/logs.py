"""The log: no member's text, and no secret."""

import copy
import logging
import traceback
from collections.abc import Collection

# These libraries log addresses that hold the token, or payloads that hold members' text.
_SILENCED = ("telegram", "httpx", "httpcore", "aiohttp", "alembic")


class _Discreet(logging.Formatter):
    def __init__(self, secrets: Collection[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s")
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        record = copy.copy(record)
        record.exc_text = None  # another handler may have left the full message here
        if record.name.partition(".")[0] != "bot":
            record.msg, record.args = f"{record.name}: {_without_values(record)}", None
        line = super().format(record)
        for secret in self._secrets:
            line = line.replace(secret, "[secret]")
        return line

    def formatException(self, ei: "logging._SysExcInfoType") -> str:  # noqa: N802
        """Give an error's type and place. Its message might quote what a member wrote."""
        kind, _, trace = ei
        return "".join(traceback.format_tb(trace)) + (kind.__name__ if kind else "")


def _without_values(record: logging.LogRecord) -> str:
    """Keep a library's own words and its numbers. Any other value may be a payload."""
    words = str(record.msg).partition("\n")[0]  # asyncio goes on to quote the failed call
    if not (record.args and isinstance(record.args, tuple)):
        return words
    try:
        return words % tuple(each if isinstance(each, int | float) else "…" for each in record.args)
    except (TypeError, ValueError):
        return words


def start_logging(secrets: Collection[str]) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Discreet(secrets))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("bot").setLevel(logging.INFO)
    for name in _SILENCED:
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
