"""Making a request of an ordinary message, such as a reply that says @admin or كتم."""

from bot.domain.places import Place
from bot.domain.requests import Request
from policies.message import Message


def is_fresh(message: Message) -> bool:
    """Say whether its author has just written it. A forward or an edit asks for nothing."""
    return message.original and not message.forwarded


def replied_to(reply: Message) -> Message | None:
    """Rebuild the member's message that a reply answers."""
    parent = reply.parent
    if parent is None or parent.author is None or not parent.by_member:
        return None
    return Message(
        chat=reply.chat,
        channel=reply.channel,
        id=parent.id,
        author=parent.author,
        time=reply.time,
        text=parent.text or "",
        quotes=parent.quotes,
        topic=reply.topic,
    )


def request_from(message: Message, line: str, subject: Message | None) -> Request:
    return Request(
        id=f"bare:{message.key}",
        user=message.author,
        line=line,
        place=Place(message.channel, message.topic),
        time=message.time,
        chat=message.chat,
        message_id=message.id,
        subject=subject,
        bare=True,
    )
