"""Giving someone who is known only by an @handle an id that can be stored."""

from dataclasses import replace

from bot.store.cipher import Cipher
from policies.message import MemberMention, Message


def with_handles_hashed(message: Message, cipher: Cipher) -> Message:
    """Hash the ids of unknown @handles, so that they match the targets of stored offences."""
    if not message.mentions:
        return message
    mentions = tuple(_hashed(each, cipher) for each in message.mentions)
    return message if mentions == message.mentions else replace(message, mentions=mentions)


def _hashed(mention: MemberMention, cipher: Cipher) -> MemberMention:
    member = mention.member
    if member is None or member.identified:
        return mention
    return replace(mention, member=replace(member, id=cipher.storable_id(member.id)))
