from tests.servers.discord.server import DiscordServer

__all__ = ["DiscordServer"]
