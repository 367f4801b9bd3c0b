"""`rifq run` in a process of its own, against a local server."""

import asyncio
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

import aiohttp
import tomli_w
from prometheus_client.parser import text_string_to_metric_families

from bot.config import ENVIRONMENT, load_config
from tests.servers.postgres import free_port

ROOT = Path(__file__).parents[2]


async def probe(port, page):
    """Return the status and text of /health or /metrics; a status of 0 if nothing listens."""
    with suppress(aiohttp.ClientError):
        async with aiohttp.request("GET", f"http://127.0.0.1:{port}/{page}") as response:
            return response.status, await response.text()
    return 0, ""


async def metrics(port):
    """Return each metric, summed over its labels."""
    totals = {}
    for family in text_string_to_metric_families((await probe(port, "metrics"))[1]):
        for sample in family.samples:
            totals[sample.name] = totals.get(sample.name, 0) + sample.value
    return totals


class Process:
    """For use in `async with`, which kills it at the end. `settings` are config keys."""

    def __init__(self, server, folder, **settings):
        self.port = free_port()
        self.log = folder / f"{self.port}.log"
        self._file = folder / f"{self.port}.toml"
        common = {
            "data_dir": "data",
            "key_dir": "keys",
            "language": "en",
            "monitoring": {"port": self.port},
        }
        self._file.write_text(tomli_w.dumps(common | {server.platform: server.settings} | settings))
        self._process = None

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        await self.stop(signal.SIGKILL)

    @property
    def config(self):
        return load_config(self._file)

    async def start(self):
        environment = {key: value for key, value in os.environ.items() if key not in ENVIRONMENT}
        with self.log.open("ab") as log:
            self._process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-m", "bot", "run", "--config", self._file),
                cwd=ROOT,
                env=environment,
                stdout=log,
                stderr=log,
            )

    def send(self, number):
        self._process.send_signal(number)

    async def stop(self, number=signal.SIGTERM):
        """Send a signal, and return the exit status."""
        if self._process is None:
            return None
        with suppress(ProcessLookupError):
            self.send(number)
        return await self.exit_status()

    async def exit_status(self):
        return await self._process.wait()

    async def until(self, condition, seconds=60):
        """Wait for a function of its metrics to be true, and return them."""
        async with asyncio.timeout(seconds):
            while not ((found := await metrics(self.port)) and condition(found)):
                assert self._process.returncode is None, self.log.read_text()
                await asyncio.sleep(0.1)
        return found
