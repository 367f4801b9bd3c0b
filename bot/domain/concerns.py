"""A concern: a member whose own words suggest that they are in danger.

It is health data, so it is never a case. Nothing that lists, counts or exports cases can show it.
"""

from dataclasses import dataclass, replace
from typing import Self

from policies.durations import DAY, MINUTE
from policies.message import Person

KEPT_FOR = 7 * DAY
GATHERS_FOR = DAY  # a message later than this opens another concern
ALERT_INTERVAL = 5 * MINUTE
REMINDER_DELAY = 15 * MINUTE
_MESSAGES_KEPT = 20


@dataclass(frozen=True, slots=True)
class WorryingMessage:
    """One of the messages in a concern."""

    channel: str
    id: str
    text: str


@dataclass(frozen=True, slots=True)
class Concern:
    """One member's worrying messages of one day, and what has been done about them."""

    group: int
    id: str
    member: Person
    opened_at: float
    messages: tuple[WorryingMessage, ...] = ()  # the latest last
    next_alert: float | None = None
    alerted_at: float = 0.0
    has_news: bool = False  # a message that no moderator has been sent yet
    admins_called: bool = False  # in the group, since none could be reached in private
    comforted: bool = False  # the bot has tried to write to the member
    helper: Person | None = None  # the moderator who is reaching out

    def with_message(self, message: WorryingMessage, now: float) -> Self:
        """Add a message. Moderators hear of it at once, or a few minutes after their last alert."""
        if message in self.messages:  # delivered again
            return self
        return replace(
            self,
            messages=(*self.messages, message)[-_MESSAGES_KEPT:],
            next_alert=max(now, self.alerted_at + ALERT_INTERVAL),
            has_news=True,
        )

    def after_alert(self, sent: Self, now: float) -> Self:
        """Record that moderators were alerted to `sent`. Newer messages may have come since."""
        if self.messages != sent.messages:
            return replace(self, alerted_at=now, next_alert=now + ALERT_INTERVAL)
        remind = self.has_news and self.helper is None
        next_alert = now + REMINDER_DELAY if remind else None
        return replace(self, alerted_at=now, next_alert=next_alert, has_news=False)

    def taken_by(self, helper: Person) -> Self:
        return replace(self, helper=helper, next_alert=self.next_alert if self.has_news else None)

    def is_due(self, now: float) -> bool:
        return self.next_alert is not None and self.next_alert <= now
