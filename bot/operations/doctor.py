"""`rifq doctor`: each check only reads, so it is safe beside a running bot."""

import os
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bot import clock
from bot.config import NO_TOKEN, Config, openness
from bot.platforms.registry import enabled_platforms
from bot.store.engines import location, sqlite_path
from bot.store.errors import explained
from bot.store.key_files import KeyFiles, is_exposed, nearest_existing, read_key
from bot.store.opening import check_pages, check_sqlite_file, opened, refuse_if_data_is_lost
from bot.store.schema import is_current
from bot.store.sealing import key_fingerprint
from classifiers.classifier import Classifier
from classifiers.errors import InputError


@dataclass(frozen=True, slots=True)
class CheckResult:
    """What one check found."""

    subject: str
    sound: bool
    lines: list[str]


async def examine(config: Config) -> AsyncIterator[CheckResult]:
    checks = {name: platform.diagnose for name, platform in enabled_platforms(config).items()}
    if not checks:
        yield CheckResult("token", False, NO_TOKEN.splitlines())
    yield CheckResult("groups", True, [f"open to {openness(config)}"])
    checks |= {
        "clock": _clock,
        "model": partial(_model, config),
        "database": partial(_store, config),
    }
    for subject, check in checks.items():
        try:
            yield CheckResult(subject, True, await check())
        except InputError as error:
            yield CheckResult(subject, False, [str(error)])


async def _clock() -> list[str]:
    """Runs after the platforms' checks, whose answers tell the time."""
    if skew := clock.describe_skew():
        raise InputError(f"{skew}: run  sudo timedatectl set-ntp true")
    return ["agrees with the platform's" if clock.is_checked() else "no platform told the time"]


async def _model(config: Config) -> list[str]:
    Classifier.load(config.model).assess(["السلام عليكم"])
    return [f"{config.model or 'the shipped model'} loads and runs"]


async def _store(config: Config) -> list[str]:
    file = sqlite_path(config)
    with explained(location(config)):
        if config.database_url:
            said, fingerprint = "PostgreSQL answers", await _inspect(config)
        elif check_sqlite_file(config):
            _require_writable(file, "data_dir")
            said, fingerprint = f"{file} will be created on the first run", None
        else:
            _require_writable(file, "data_dir")
            _require_private(file)
            said, fingerprint = f"{file} is intact", await _inspect(config)
        return [said, _key(config, fingerprint)]


async def _inspect(config: Config) -> str | None:
    """Check the store, and return the fingerprint of its key if it has one."""
    async with opened(config) as engine, engine.connect() as connection:
        await check_pages(connection, location(config))
        await connection.run_sync(is_current)
        fingerprint = await key_fingerprint(connection)
    if fingerprint is None:
        refuse_if_data_is_lost(config, is_new_file=False)
    return fingerprint


def _key(config: Config, fingerprint: str | None) -> str:
    keys = KeyFiles(config)
    found = keys.locate(fingerprint) if fingerprint else keys.existing()
    if found is None:
        _require_writable(keys.path, "key_dir")
        return f"its key {keys.path} will be created on the first run"
    read_key(found)
    _require_private(found)
    if found != keys.path and keys.can_adopt(found):
        return f"its key is {found}, and will be {keys.path} from the next start"
    if not (config.key_file or keys.is_apart(found)):
        raise InputError(
            f"its key {found} lies beside it, so one copied folder would give everything away: "
            "set key_dir to a lasting folder elsewhere, and restart the bot"
        )
    if keys.beside_data.exists() and not keys.beside_data.samefile(found):
        raise InputError(f"another key lies beside it: move {keys.beside_data} to {config.key_dir}")
    return f"its key is {found}"


def _require_writable(path: Path, setting: str) -> None:
    nearest = nearest_existing(path)
    if not os.access(nearest, os.W_OK) or not (nearest == path or nearest.is_dir()):
        raise InputError(f"cannot write to {nearest}: run as its owner, or set another {setting}")


def _require_private(path: Path) -> None:
    if is_exposed(path):
        raise InputError(f"other users have access to {path}: run  chmod 600 {path}")
