"""Work that the bot owes a platform. It is stored with its cause, and removed once done."""

from enum import StrEnum

from policies.values import value


class Lane(StrEnum):
    """A group's lanes run independently, so that waiting to post never delays a deletion."""

    SANCTIONS = "sanctions"
    NOTICES = "notices"
    ALERTS = "alerts"


class Kind(StrEnum):
    """What a task does."""

    DELETE = "delete"
    MUTE = "mute"
    BAN = "ban"
    LIFT_MUTE = "lift_mute"  # ends one case's mute, and leaves any other in place
    UNMUTE = "unmute"
    UNBAN = "unban"
    END_BAN = "end_ban"  # its time is up
    CHECK_MUTE = "check_mute"  # a member thought to be muted has spoken
    TIDY = "tidy"  # remove one of the bot's own notices

    GREET = "greet"
    CHECK_RIGHTS = "check_rights"
    NOTICE = "notice"
    ANNOUNCE = "announce"
    WORD_FILTER = "word_filter"  # update the platform's own word filter

    CONCERN = "concern"  # alert moderators to a member in distress
    COMFORT = "comfort"  # write to that member
    ALERT = "alert"
    REMIND = "remind"
    DIGEST = "digest"
    LOG = "log"  # list what was done, in the review chat
    ADVISE = "advise"  # tell admins why something failed
    AWAY = "away"
    CHECK_PRESENCE = "check_presence"  # ask whether the bot is still in the group
    TELL_TARGET = "tell_target"
    TELL_REPORTER = "tell_reporter"
    TELL_FRIEND = "tell_friend"
    TELL_APPELLANT = "tell_appellant"


# Within a lane, kinds are served in this order.
LANES = {
    Lane.SANCTIONS: (
        Kind.DELETE,
        Kind.MUTE,
        Kind.BAN,
        Kind.LIFT_MUTE,
        Kind.UNMUTE,
        Kind.UNBAN,
        Kind.CHECK_MUTE,
        Kind.TIDY,
        Kind.END_BAN,
    ),
    Lane.NOTICES: (Kind.GREET, Kind.CHECK_RIGHTS, Kind.ANNOUNCE, Kind.NOTICE, Kind.WORD_FILTER),
    Lane.ALERTS: (
        Kind.CONCERN,
        Kind.COMFORT,
        Kind.ALERT,
        Kind.REMIND,
        Kind.ADVISE,
        Kind.TELL_TARGET,
        Kind.TELL_REPORTER,
        Kind.TELL_APPELLANT,
        Kind.TELL_FRIEND,
        Kind.DIGEST,
        Kind.CHECK_PRESENCE,
        Kind.AWAY,
        Kind.LOG,
    ),
}
LANE_OF = {kind: lane for lane, kinds in LANES.items() for kind in kinds}


@value
class Task:
    """One thing to do. It holds no member's words."""

    group: int
    kind: Kind
    case: int | None = None
    member: str = ""
    channel: str = ""
    topic: str = ""
    message_id: str = ""
    note: str = ""
    automatic: bool = False  # the policy asked for it, not a moderator
    once: str | None = None  # if set, a second task with this name in the group is dropped
    due: float = 0.0
    attempts: int = 0
    id: int = 0
