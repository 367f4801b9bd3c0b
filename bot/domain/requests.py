"""What someone asks of the bot."""

from dataclasses import dataclass, field
from enum import StrEnum

from bot.domain.places import Place
from policies.message import Message, Person

CONFIDENTIAL_COMMANDS = ("report", "tell", "protect")


class Stage(StrEnum):
    """How far a request has got, while its answer is still owed."""

    NEW = "new"
    DONE = "done"  # it has taken effect
    READ = "read"  # it ran without changing anything, and now never will


@dataclass(frozen=True, slots=True)
class Request:
    """A command or a button press. It is stored until it has been answered."""

    id: str  # unique on its platform, and the same if it is delivered again
    user: Person | None  # None for an anonymous admin
    line: str  # the command's name, without a slash, then what was typed or what a button holds
    place: Place
    time: float
    chat: str | None = None  # the group or server it was made in; None in a private chat
    group: int | None = None  # the group that a button or a link names; not to be trusted
    from_staff: bool | None = None  # if the platform says; it decides only who goes first
    pressed: bool = False
    unseen: bool = False  # it is in a group, but only its maker sees the command or pressed post
    bare: bool = False  # an ordinary message that reads as an order
    message_id: str = ""  # the typed command, or the post that holds the pressed button
    person: Person | None = None  # whom it names
    scope: str = ""  # the role or channel that it names, as in `Message.scopes`
    scope_name: str = ""  # what people call it
    subject: Message | None = None  # the message that it replies to or reports
    attachment: str = ""  # for `Platform.download`
    options: dict[str, str] = field(default_factory=dict)  # arguments that were given by name
    token: str = field(default="", repr=False)  # what the platform wants with its answer

    @property
    def command(self) -> str:
        return "".join(self.line.split()[:1])

    @property
    def confidential(self) -> bool:
        """Whether other members should not see it. The words in it are not its maker's abuse."""
        return self.command in CONFIDENTIAL_COMMANDS

    @property
    def text(self) -> str:
        """What follows the command's name in its line."""
        return "".join(self.line.split(maxsplit=1)[1:]).strip()

    @property
    def written(self) -> str:
        """The whole request as one line, for people to read."""
        return " ".join(" ".join((self.line, *self.options.values())).split())
