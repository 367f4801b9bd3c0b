"""The library's HTTP layer, on aiohttp: a call costs a third of the CPU that its default does."""

import asyncio
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import Any

import aiohttp
import orjson
from telegram.error import NetworkError, RetryAfter
from telegram.request import BaseRequest, RequestData

from bot import clock
from bot.config import TelegramConfig
from bot.platforms.network import ForeignPageError, create_connector, describe_failure

POSTS_AT_ONCE, OTHER_CALLS_AT_ONCE = 32, 64
_POSTING = ("send", "edit", "answer", "forward")  # how those methods' names start
READ_SECONDS = 10


class Transport(BaseRequest):
    """Posts have their own share of connections, so sanctions and polling never wait for them."""

    def __init__(self, config: TelegramConfig) -> None:
        self._config = config
        self._session: aiohttp.ClientSession | None = None
        self._posts = asyncio.Semaphore(POSTS_AT_ONCE)
        self._other_calls = asyncio.Semaphore(OTHER_CALLS_AT_ONCE)

    @property
    def read_timeout(self) -> float:
        return READ_SECONDS

    async def initialize(self) -> None:
        self._session = self._session or aiohttp.ClientSession(
            connector=create_connector(self._config)
        )

    async def shutdown(self) -> None:
        if self._session:
            await self._session.close()
            self._session = None

    async def do_request(
        self,
        url: str,
        method: str,
        request_data: RequestData | None = None,
        read_timeout: Any = None,
        write_timeout: Any = None,
        connect_timeout: Any = None,
        pool_timeout: Any = None,
    ) -> tuple[int, bytes]:
        await self.initialize()  # the library does that only once, however often it reconnects
        session = self._session
        assert session
        seconds = read_timeout if isinstance(read_timeout, int | float) else READ_SECONDS
        timeout = aiohttp.ClientTimeout(total=seconds + 30, sock_connect=10, sock_read=seconds)
        form = request_data and _form(request_data)
        asked_at = clock.elapsed()
        try:
            async with (
                self._share_of(url),
                session.request(method, url, data=form, timeout=timeout) as response,
            ):
                body = await response.read()
                if not _is_from_telegram(response, body):
                    raise ForeignPageError(response)
                clock.hear_answer(response.headers.get("Date"), asked_at)
                return response.status, body
        except (aiohttp.ClientError, OSError) as error:
            if isinstance(error, ForeignPageError) and error.after:
                raise RetryAfter(error.after) from None
            raise NetworkError(describe_failure(error)) from None

    def _share_of(self, url: str) -> AbstractAsyncContextManager[None]:
        api_method = url.rpartition("/")[2]
        if api_method == "getUpdates":
            return nullcontext()
        return self._posts if api_method.startswith(_POSTING) else self._other_calls

    @staticmethod
    def parse_json_payload(payload: bytes) -> dict[str, Any]:
        try:
            parsed: dict[str, Any] = orjson.loads(payload)
        except orjson.JSONDecodeError:  # half a surrogate pair must not cost a whole batch
            return BaseRequest.parse_json_payload(payload)
        return parsed


def _is_from_telegram(response: aiohttp.ClientResponse, body: bytes) -> bool:
    """The library goes by the status alone, and would take a relay's 404 for a wrong token."""
    if response.ok:
        return response.method == "GET" or b'"ok"' in body  # a GET downloads a file
    return b'"error_code"' in body


def _form(request_data: RequestData) -> aiohttp.FormData:
    form = aiohttp.FormData(request_data.json_parameters)
    for name, (filename, content, content_type) in request_data.multipart_data.items():
        form.add_field(name, content, filename=filename, content_type=content_type)
    return form
