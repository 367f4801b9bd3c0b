"""What an adapter hands to the core, besides messages."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from bot.domain.requests import Request
from policies.message import Message

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Joined:
    """The bot is in a group: just added, found there on start, or given other rights."""

    chat: str
    title: str
    channel: str  # where to introduce itself; empty if it can post nowhere


@dataclass(frozen=True, slots=True)
class Left:
    """The bot was removed from a group."""

    chat: str


@dataclass(frozen=True, slots=True)
class Migrated:
    """A group has a new platform id."""

    chat: str
    new_chat: str


@dataclass(frozen=True, slots=True)
class AdminsChanged:
    """Someone in a group was promoted or demoted."""

    chat: str


@dataclass(frozen=True, slots=True)
class Blocked:
    """The platform's own filter stopped a message before anyone saw it, so it has no id."""

    message: Message


Event = Message | Request | Blocked | Joined | Left | Migrated | AdminsChanged


class Intake(Protocol):
    """The core, as an adapter sees it."""

    def receive(
        self, events: Sequence[Event], positions: dict[str, str] | None = None
    ) -> asyncio.Future[None]:
        """Start on a batch. Acknowledge it only after awaiting the result: all is stored by then.

        Batches are stored in the order of the calls, even if the caller is cancelled. It waits out
        a database that is locked, full or away. Events may be delivered twice. `positions` are the
        adapter's own bookmarks, stored after the events they cover.
        """

    async def positions(self) -> dict[str, str]:
        """Return the bookmarks stored so far."""


def log_malformed(what: str, error: Exception) -> None:
    """Name only the error's type, as its text could quote a member."""
    log.warning("Skipped a malformed %s: %s", what, type(error).__name__)
