"""Connections to a platform: direct, or through the operator's proxy."""

import aiohttp

from bot.config import PlatformConfig


class ProxyFailedError(aiohttp.ClientConnectionError):
    """The proxy gave no connection. Its message names no address and no password."""


class ForeignPageError(aiohttp.ClientError):
    """The answer came from a relay, a firewall or a CDN, so it says nothing of the request."""

    def __init__(self, response: aiohttp.ClientResponse) -> None:
        super().__init__(f"something other than the API answered, with status {response.status}")
        self.after = retry_after(response)


def create_connector(config: PlatformConfig, limit: int = 0) -> aiohttp.TCPConnector:
    """Make a pool of up to `limit` connections, or of any number."""
    return aiohttp.TCPConnector(limit=limit)


def describe_failure(error: Exception) -> str:
    """Say why a request failed. Most errors quote its address, which can hold a token."""
    is_ours = isinstance(error, ProxyFailedError | ForeignPageError)
    return str(error) if is_ours else type(error).__name__


def retry_after(response: aiohttp.ClientResponse) -> int | None:
    """Read the wait, in seconds, that a response's header asks for."""
    wait = response.headers.get("Retry-After", "")
    return int(wait) if wait.isdecimal() else None
