"""Connections to a platform: direct, or through the operator's proxy."""

from typing import Any

import aiohttp
import aiohttp_socks
from aiohttp.connector import Connection

from bot.config import PlatformConfig


class ProxyFailedError(aiohttp.ClientConnectionError):
    """The proxy gave no connection. Its message names no address and no password."""


class ForeignPageError(aiohttp.ClientError):
    """The answer came from a relay, a firewall or a CDN, so it says nothing of the request."""

    def __init__(self, response: aiohttp.ClientResponse) -> None:
        super().__init__(f"something other than the API answered, with status {response.status}")
        self.after = retry_after(response)


class _ProxyConnector(aiohttp_socks.ProxyConnector):
    """Fails as aiohttp does, since that is all that the platforms' libraries recover from."""

    async def connect(self, *arguments: Any, **options: Any) -> Connection:
        try:
            return await super().connect(*arguments, **options)
        except (aiohttp_socks.ProxyConnectionError, aiohttp_socks.ProxyTimeoutError):
            raise ProxyFailedError("the proxy cannot be reached") from None
        except (aiohttp_socks.ProxyError, EOFError):
            raise ProxyFailedError("the proxy refused the password or the destination") from None


def create_connector(config: PlatformConfig) -> aiohttp.TCPConnector:
    if not config.proxy:
        return aiohttp.TCPConnector(limit=0)
    # The proxy looks names up, since a network that blocks a platform often does so in DNS.
    return _ProxyConnector.from_url(config.proxy.get_secret_value(), limit=0, rdns=True)


def describe_failure(error: Exception) -> str:
    """Say why a request failed. Most errors quote its address, which can hold a token."""
    is_ours = isinstance(error, ProxyFailedError | ForeignPageError)
    return str(error) if is_ours else type(error).__name__


def retry_after(response: aiohttp.ClientResponse) -> int | None:
    """Read the wait, in seconds, that a response's header asks for."""
    wait = response.headers.get("Retry-After", "")
    return int(wait) if wait.isdecimal() else None
