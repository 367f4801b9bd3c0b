"""What the parts that serve one platform share."""

from dataclasses import dataclass

from bot.config import Config
from bot.directory import Directory
from bot.groups import Group
from bot.platforms.base import Platform
from bot.roster import Roster
from bot.store.database import Database
from classifiers.classifier import Classifier


@dataclass(frozen=True, slots=True)
class Core:
    """One for each platform. Only the platform and its roster differ between them."""

    config: Config
    database: Database
    directory: Directory
    classifier: Classifier
    platform: Platform
    roster: Roster

    def serves(self, group: Group) -> bool:
        """Say whether the bot is in a group on this platform, and allowed to work there."""
        return (
            group.platform == self.platform.name
            and group.left_at is None
            and group.is_among(self.config.allowed_groups)
        )
