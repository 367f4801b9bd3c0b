"""Where a post goes."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Place:
    """Somewhere the bot can post: a group's channel or topic, or someone's private chat."""

    channel: str  # the user's id, when `private`
    topic: str = ""
    private: bool = False
