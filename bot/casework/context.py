"""The objects that one platform's intake, commands and outbox share."""

from dataclasses import dataclass, field

from bot.casework.recent_messages import RecentMessages
from bot.config import Config
from bot.domain.groups import Group
from bot.judging.judge import Judge
from bot.platforms.admin_cache import AdminCache
from bot.platforms.base import Platform
from bot.store.database import Database
from bot.store.group_cache import GroupCache


@dataclass(frozen=True, slots=True)
class PlatformContext:
    """Each platform has its own, but all share the settings, the database and the groups."""

    config: Config
    database: Database
    groups: GroupCache
    judge: Judge
    platform: Platform
    admins: AdminCache
    recent: RecentMessages = field(default_factory=RecentMessages)

    def serves(self, group: Group) -> bool:
        """Say whether the bot is in a group on this platform, and allowed to work there."""
        return (
            group.platform == self.platform.name
            and group.left_at is None
            and group.is_among(self.config.allowed_groups)
        )

    def acts_in(self, group: Group) -> bool:
        """Say whether a group is served by this process, of those that share the database."""
        return self.serves(group) and self.platform.serves(group.chat)

    def find_group(self, chat: str | None) -> Group | None:
        """Find a chat's group on this platform, even one that is no longer served."""
        return self.groups.find(self.platform.name, chat) if chat else None

    def served_group(self, chat: str | None) -> Group | None:
        group = self.find_group(chat)
        return group if group and self.serves(group) else None

    def stored_groups(self) -> list[Group]:
        """List this platform's groups, including those that the bot has left."""
        return [group for group in self.groups if group.platform == self.platform.name]
