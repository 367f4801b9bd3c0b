from tests.servers.telegram.server import TelegramServer

__all__ = ["TelegramServer"]
