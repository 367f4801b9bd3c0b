"""Real proxies on 127.0.0.1, from Debian's packages: tinyproxy for HTTP, microsocks for SOCKS5."""

import asyncio
import shutil
from contextlib import suppress
from urllib.parse import quote

from tests.servers.postgres import free_port

INSTALLED = all(map(shutil.which, ("tinyproxy", "microsocks")))
USER = "rifq"
# tinyproxy takes only plain characters.
PASSWORDS = {"http": "proxy-pass.7", "socks5": "pr/xy@pass#7"}
# The proxy connects from here, so that a server can tell its connections from direct ones.
OUTGOING = "127.0.0.2"


class Proxy:
    """For use in `async with`."""

    def __init__(self, scheme, folder):
        self.scheme, self.password = scheme, PASSWORDS[scheme]
        self._folder, self._port = folder, free_port()

    def url(self, password=None):
        password = quote(password or self.password, safe="")
        return f"{self.scheme}://{USER}:{password}@127.0.0.1:{self._port}"

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.stop()

    async def start(self):
        quiet = dict.fromkeys(("stdout", "stderr"), asyncio.subprocess.DEVNULL)
        self._process = await asyncio.create_subprocess_exec(*self._command(), **quiet)
        async with asyncio.timeout(10):
            while not await self._listening():  # noqa: ASYNC110 - it is another process
                await asyncio.sleep(0.01)

    async def stop(self):
        with suppress(ProcessLookupError):
            self._process.kill()
        await self._process.wait()

    def _command(self):
        if self.scheme == "socks5":
            addresses = ["-i", "127.0.0.1", "-p", str(self._port), "-b", OUTGOING]
            return ["microsocks", *addresses, "-u", USER, "-P", self.password]
        settings = self._folder / "tinyproxy.conf"
        settings.write_text(
            f"Listen 127.0.0.1\nPort {self._port}\nBind {OUTGOING}\nTimeout 600\n"
            f"BasicAuth {USER} {self.password}\n"
        )
        return ["tinyproxy", "-d", "-c", settings]

    async def _listening(self):
        with suppress(OSError):
            _, writer = await asyncio.open_connection("127.0.0.1", self._port)
            writer.close()
            return True
        return False
