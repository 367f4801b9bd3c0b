"""What the parts that serve one platform share."""

from dataclasses import dataclass

from bot.config import Config
from bot.domain.groups import Group
from bot.platforms.admin_cache import AdminCache
from bot.platforms.base import Platform
from bot.store.database import Database
from bot.store.group_cache import GroupCache
from classifiers.classifier import Classifier


@dataclass(frozen=True, slots=True)
class PlatformContext:
    """One for each platform. Only the platform and its admins differ between them."""

    config: Config
    database: Database
    groups: GroupCache
    classifier: Classifier
    platform: Platform
    admins: AdminCache

    def serves(self, group: Group) -> bool:
        """Say whether the bot is in a group on this platform, and allowed to work there."""
        return (
            group.platform == self.platform.name
            and group.left_at is None
            and group.is_among(self.config.allowed_groups)
        )
