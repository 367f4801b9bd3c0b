"""`rifq doctor --chat`: tries the bot in a real chat, with one harmless message of its own.

It receives nothing, so it takes no message away from a bot that is running.
"""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable

from bot.config import Config
from bot.domain.groups import Group
from bot.domain.places import Place
from bot.operations.doctor import CheckResult
from bot.platforms.base import MODERATING, Platform, RefusedError, Right, TransientError
from bot.platforms.registry import enabled_platforms
from bot.store.engines import location, sqlite_path
from bot.store.errors import explained
from bot.store.groups import find_group
from bot.store.opening import opened
from bot.text.catalogues import load_catalogue
from bot.text.posts import Post, say
from classifiers.errors import InputError

PATIENCE_SECONDS = 30
_ENGLISH = "en"  # as the rest of the command line


async def try_chat(config: Config, address: str) -> AsyncIterator[CheckResult]:
    platform = _platform_of(config, address)
    test = _SelfTest(config, platform, address)
    try:
        found = await _checked("chat", test.find_chat)
        yield found
        if not found.sound:
            return
        yield await _checked("rights", test.check_rights)
        posted = await _checked("post", test.post)
        yield posted
        if posted.sound:
            yield await _checked("edit", test.edit)
            yield await _checked("delete", test.delete)
        yield await _checked("review", test.check_review_chat)
    finally:
        await platform.close()


def _platform_of(config: Config, address: str) -> Platform:
    for registration in enabled_platforms(config).values():
        if re.fullmatch(registration.chat_ids, address, re.ASCII):
            return registration.create_adapter()
    raise InputError(
        "--chat: expected a Telegram group's id (such as -1001234567890) or @name, "
        "or a Discord channel's or server's id, of a platform that has a token"
    )


async def _checked(subject: str, check: Callable[[], Awaitable[list[str]]]) -> CheckResult:
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            return CheckResult(subject, True, await check())
    except InputError as error:
        said = str(error)
    except RefusedError as error:
        said = f"refused: {load_catalogue(_ENGLISH)(f'refusal.{error.refusal}')}"
    except (TransientError, TimeoutError):
        said = "the platform does not answer; try again"
    return CheckResult(subject, False, said.splitlines())


class _SelfTest:
    """Each check returns what it found, or raises. A later one uses what the earlier ones did."""

    def __init__(self, config: Config, platform: Platform, address: str) -> None:
        self._config, self._platform, self._address = config, platform, address
        self._chat, self._place, self._posted = "", Place(""), ""
        self._group: Group | None = None

    async def find_chat(self) -> list[str]:
        platform, allowed = self._platform, self._config.allowed_groups
        await platform.sign_in()
        try:
            self._chat, self._place = await platform.locate(self._address)
        except RefusedError:
            raise InputError(
                f"the bot cannot see {self._address}: check the id, and add the bot there"
            ) from None
        group = self._group = await self._stored_group()
        if not (group.is_among(allowed) if group else not allowed or self._chat in allowed):
            raise InputError(f"{self._chat} is not in allowed_groups, so the bot ignores it")
        return [f"{self._chat} on {platform.name}"]

    async def check_rights(self) -> list[str]:
        catalogue, platform = load_catalogue(_ENGLISH), self._platform
        held = await platform.own_rights(self._chat)
        found = [
            f"{right}: {'yes' if right in held else 'NO'}, "
            f"through {catalogue(f'right.{platform.name}.{right}')}"
            for right in Right
            if right in MODERATING
        ]
        obstacles = [catalogue(f"obstacle.{it}") for it in await platform.obstacles(self._chat)]
        if obstacles or not held >= MODERATING:
            raise InputError("\n".join((*found, *obstacles)))
        return found

    async def post(self) -> list[str]:
        self._posted = await self._platform.send(self._place, self._text("posted"))
        return [f"posted message {self._posted} in {self._place.channel}"]

    async def edit(self) -> list[str]:
        await self._platform.edit(self._place, self._posted, self._text("edited"))
        return ["edited it"]

    async def delete(self) -> list[str]:
        await self._platform.delete(self._place.channel, [self._posted])
        return ["deleted it"]

    async def check_review_chat(self) -> list[str]:
        review = self._group and self._group.review
        if not review:
            return ["none is linked; alerts go to the admins who sent /alerts"]
        if not await self._platform.may_review_in(self._chat, review, None):
            raise InputError(
                f"{review.channel} is open to members or closed to the bot, so it gets no alerts"
            )
        return [f"{review.channel} is open to the bot and closed to members"]

    def _text(self, key: str) -> Post:
        language = self._group.settings.language if self._group else self._config.language
        return Post(say(load_catalogue(language), f"self_test.{key}"))

    async def _stored_group(self) -> Group | None:
        config = self._config
        if not (config.database_url or sqlite_path(config).exists()):
            return None
        with explained(location(config)):
            async with opened(config) as engine, engine.connect() as connection:
                return await find_group(connection, self._platform.name, self._chat)
