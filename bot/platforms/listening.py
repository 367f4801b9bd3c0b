"""Serving HTTP on a port, for a platform's webhook or for monitoring."""

from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager

from aiohttp import web

from classifiers.errors import InputError


@asynccontextmanager
async def listening(
    routes: Iterable[web.RouteDef], host: str, port: int, *, setting: str
) -> AsyncIterator[None]:
    """`setting` names the port's key in the settings, for the error if it cannot be used."""
    app = web.Application()
    app.add_routes(routes)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise InputError(f"{setting}: cannot listen there: {error.strerror}") from None
        yield
    finally:
        await runner.cleanup()
