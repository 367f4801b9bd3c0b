"""A reaction, as the core sees it on any platform: a reply that consists of one emoji."""

from policies.message import Form, Message, Parent, Person


def reaction(
    chat: str,
    channel: str,
    on: Parent,
    member: Person,
    *,
    emoji: str,
    time: float,
    scopes: tuple[str, ...] = (),
    exempt: bool = False,
) -> Message:
    """Platforms give it no id. One that is put back after its removal is a new one."""
    id_ = f"{on.id}/{member.id}/{emoji}/{time:.0f}"
    return Message(
        chat,
        channel,
        id_,
        member,
        time,
        emoji,
        parent=on,
        scopes=scopes,
        exempt=exempt,
        form=Form.REACTION,
    )
