"""The log: no member's text, and no secret."""

import logging
import traceback
from collections.abc import Collection

# These libraries log addresses that hold the token, or payloads that hold members' text.
_SILENCED = ("telegram", "httpx", "httpcore", "aiohttp", "alembic", "aiosqlite")


class _Discreet(logging.Formatter):
    def __init__(self, secrets: Collection[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s")
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record)
        for secret in self._secrets:
            line = line.replace(secret, "[secret]")
        return line

    def formatException(self, ei: "logging._SysExcInfoType") -> str:  # noqa: N802
        """Give an error's type and place. Its message might quote what a member wrote."""
        kind, _, trace = ei
        return "".join(traceback.format_tb(trace)) + (kind.__name__ if kind else "")


def start_logging(secrets: Collection[str]) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Discreet(secrets))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("bot").setLevel(logging.INFO)
    for name in _SILENCED:
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
