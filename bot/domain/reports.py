"""What a member tells the moderators."""

from dataclasses import dataclass

from policies.message import Person

URGENT_FROM = 3  # reporters of one message


@dataclass(frozen=True, slots=True)
class Report:
    """The part of a report that moderators see. It is stored encrypted."""

    reason: str = ""
    signed_by: Person | None = None  # only if its maker chose to be named
