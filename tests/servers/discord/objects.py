"""Discord's JSON objects, and the permissions that they add up to."""

from dataclasses import dataclass
from datetime import UTC, datetime

EPOCH_MS = 1_420_070_400_000
VIEW, SEND, ADMINISTRATOR = 1 << 10, 1 << 11, 1 << 3
EMBED_LINKS, ATTACH_FILES, READ_HISTORY, SEND_IN_THREADS = 1 << 14, 1 << 15, 1 << 16, 1 << 38
EVERYDAY = VIEW | SEND | EMBED_LINKS | ATTACH_FILES | READ_HISTORY | SEND_IN_THREADS
PERMISSIONS = {
    "pin": 1 << 51,
    "delete": 1 << 13,
    "restrict": 1 << 40,
    "ban": 1 << 2,
    "manage": 1 << 5,
    "administrator": ADMINISTRATOR,
}
CHANNEL_TYPES = {"text": 0, "voice": 2, "category": 4, "thread": 11, "forum": 15}
BOT_POSITION = 10
EPHEMERAL = 1 << 6


@dataclass
class Role:
    id: str
    name: str
    permissions: int
    position: int


# Every server has these. A related emoji is given by its name, or as itself.
STICKERS = [
    {"id": str(ord(emoji)), "name": "Sticker", "tags": tags, "type": 2, "format_type": 1}
    for emoji, tags in zip("🐷🐄🖕🤣😂👍", ("pig", "cow2", "middle_finger", *"🤣😂👍"), strict=True)
]


def snowflake(when, number):
    return str((int(when * 1000) - EPOCH_MS) << 22 | number % (1 << 22))


def time_of(id_):
    return ((int(id_) >> 22) + EPOCH_MS) / 1000


def timestamp(when):
    return datetime.fromtimestamp(when, UTC).isoformat()


def user(who):
    named = {"id": who.id, "username": who.handle, "global_name": who.name}
    if who.kind == "alias":
        named |= {"username": who.name, "global_name": None}
    flags = {} if who.kind == "person" else {"bot": True}
    return named | {"discriminator": "0", "avatar": None, "public_flags": 0} | flags


def application(bot, message_content):
    return {
        "id": bot.id,
        "name": bot.name,
        "description": "",
        "icon": None,
        "bot_public": True,
        "bot_require_code_grant": False,
        "owner": user(bot),
        "verify_key": "",
        "flags": 1 << 19 if message_content else 0,
    }


def message(it, channel_id, **fields):
    empty = {key: [] for key in ("mentions", "mention_roles", "attachments", "embeds")}
    return empty | {
        "id": it.id,
        "type": 0,
        "channel_id": channel_id,
        "author": user(it.author),
        "content": it.text,
        "timestamp": timestamp(it.time),
        "edited_timestamp": None,
        "tts": False,
        "mention_everyone": False,
        "pinned": False,
        "flags": 0,
        "components": [],
        **fields,
    }


def poll(option):
    texts = enumerate(("نعم", option), 1)
    return {
        "question": {"text": "ما رأيكم؟"},
        "answers": [{"answer_id": n, "poll_media": {"text": text}} for n, text in texts],
        "expiry": None,
        "allow_multiselect": False,
        "layout_type": 1,
    }


def attachment(id_, name, size, url):
    return {"id": id_, "filename": name, "size": size, "url": url, "proxy_url": url}


class Guild:
    """Discord's side of a group: a role for each right, and the bot's own role above those."""

    def __init__(self, group, bot, new_id):
        self.group, self.bot = group, bot
        self.joined = 0  # when the bot did
        self.roles = {"@everyone": Role(group.id, "@everyone", EVERYDAY, 0)}
        for position, (right, permission) in enumerate(PERMISSIONS.items(), 2):
            self.roles[right] = Role(new_id("role"), right, permission, position)
        self.roles["bot"] = Role(new_id("role"), "bot", 0, BOT_POSITION)
        self.denied = {}  # by channel: what the bot may not do there

    def roles_of(self, who):
        member = self.group.members[who]
        names = ["bot"] if who is self.bot else sorted(member.rights - {"owner"})
        return [self.roles[name] for name in (*names, *member.roles)]

    def permissions(self, who, channel=None):
        granted = self.roles["@everyone"].permissions
        for role in self.roles_of(who):
            granted |= role.permissions
        if who is self.group.owner or granted & ADMINISTRATOR:
            return (1 << 53) - 1
        return granted & ~self.denied.get(channel, 0) if who is self.bot else granted

    def position(self, who):
        return max((role.position for role in self.roles_of(who)), default=0)

    def member(self, who):
        until = self.group.members[who].restricted_until
        return {
            "roles": [role.id for role in self.roles_of(who)],
            "joined_at": timestamp(self.joined if who is self.bot else 1.6e9),
            "communication_disabled_until": timestamp(until) if until else None,
            "nick": None,
            "flags": 0,
            "deaf": False,
            "mute": False,
        }

    def full_member(self, who):
        return self.member(who) | {"user": user(who)}

    def role(self, role):
        tags = {"managed": True, "tags": {"bot_id": self.bot.id}} if role.name == "bot" else {}
        return vars(role) | {"permissions": str(role.permissions)} | tags

    def channel(self, channel):
        common = {
            "id": channel.id,
            "guild_id": self.group.id,
            "type": CHANNEL_TYPES[channel.kind],
            "name": channel.name,
            "parent_id": channel.parent and channel.parent.id,
            "last_message_id": channel.history[-1].id if channel.history else None,
        }
        if channel.kind == "thread":
            opened = timestamp(time_of(channel.id))
            state = {"archived": False, "auto_archive_duration": 1440, "archive_timestamp": opened}
            counts = {"message_count": len(channel.history), "member_count": 1}
            owner = channel.creator or self.group.owner
            return common | counts | {"owner_id": owner.id, "thread_metadata": state}
        voice = {"bitrate": 64_000, "user_limit": 0} if channel.kind == "voice" else {}
        overwrites = {"permission_overwrites": self._overwrites(channel)}
        return common | voice | overwrites | {"position": self.group.channels.index(channel)}

    def _overwrites(self, channel):
        rules = []
        if channel.staff:
            readers = ("delete", "restrict", "ban", "manage", "bot", *channel.readers)
            rules += [(self.group.id, 0, 0, VIEW)]
            rules += [(self.roles[name].id, 0, VIEW, 0) for name in readers]
        if channel in self.denied:
            rules += [(self.bot.id, 1, 0, self.denied[channel])]
        return [{"id": i, "type": t, "allow": str(a), "deny": str(d)} for i, t, a, d in rules]

    def summary(self):
        return {
            "id": self.group.id,
            "name": self.group.title,
            "owner_id": self.group.owner.id,
            "mfa_level": int(self.group.two_factor),
            "system_channel_id": self.group.channel.id,
            "roles": [self.role(role) for role in self.roles.values()],
        }

    def whole(self):
        """Without the privileged intents, the bot is the only member listed."""
        channels = [self.channel(channel) for channel in self.group.channels]
        return self.summary() | {
            "stickers": STICKERS,
            "joined_at": timestamp(self.joined),
            "member_count": len(self.group.members),
            "members": [self.full_member(self.bot)],
            "channels": [it for it in channels if "thread_metadata" not in it],
            "threads": [it for it in channels if "thread_metadata" in it],
        }
