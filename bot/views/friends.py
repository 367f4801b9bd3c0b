"""What a member is told, in private, on being marked as someone's friend."""

from bot.domain.groups import Group
from bot.text.posts import Post, name_of, say
from policies.message import Person


def marked_friend(group: Group, other: Person) -> Post:
    title = name_of(Person(group.chat, group.title))
    return Post(say(group.catalogue, "friends.told", group=title, name=name_of(other)))
