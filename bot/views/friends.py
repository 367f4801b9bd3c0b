"""What a member is told, in private, on being marked as someone's friend."""

from bot.domain.groups import Group
from bot.text.posts import Post, name_of, say
from policies.message import Person


def marked_friend(group: Group, other: Person) -> Post:
    return Post(say(group.catalogue, "friends.told", group=group.name, name=name_of(other)))
