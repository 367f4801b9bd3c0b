"""Why an action was not carried out."""

from enum import StrEnum


class Refusal(StrEnum):
    """Why a platform will not do something, however often it is asked."""

    NO_RIGHT = "no_right"
    OUTRANKED = "outranked"  # an admin, or someone whose role is above the bot's
    BASIC_GROUP = "basic_group"  # Telegram mutes only in supergroups
    TWO_FACTOR = "two_factor"  # a Discord server requires it, and the bot's owner lacks it
    CLOSED_TOPIC = "closed_topic"  # of a Telegram forum
    NOT_A_MEMBER = "not_a_member"  # a channel, a webhook, or someone who has left
    UNREACHABLE = "unreachable"  # the chat is gone, or closed to the bot
    OTHER = "other"
    # Reasons for which the bot itself does not act:
    ALREADY_RESTRICTED = "already_restricted"
    TOO_LATE = "too_late"
    WITHDRAWN = "withdrawn"
