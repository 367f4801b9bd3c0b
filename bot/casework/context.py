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
    """One for each platform. The settings, the database and the groups are shared."""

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
