"""`rifq doctor`: each check only reads, so it is safe beside a running bot."""

import os
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sqlalchemy import inspect

from bot.config import NO_TOKEN, Config
from bot.platforms.registry import enabled_platforms
from bot.store.database import explained, key_fingerprint, location, opened
from bot.store.engines import is_current, sqlite_path
from bot.store.keys import is_exposed, read_key
from bot.store.tables import state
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
    checks |= {"model": partial(_model, config), "database": partial(_store, config)}
    for subject, check in checks.items():
        try:
            yield CheckResult(subject, True, await check())
        except InputError as error:
            yield CheckResult(subject, False, [str(error)])


async def _model(config: Config) -> list[str]:
    Classifier.load(config.model).assess(["السلام عليكم"])
    return [f"{config.model or 'the shipped model'} loads and runs"]


async def _store(config: Config) -> list[str]:
    file, key = sqlite_path(config), config.key_path
    with explained(location(config)):
        if config.database_url:
            said, fingerprint = "PostgreSQL answers", await _inspect(config)
        elif file.exists():
            _require_writable(file)
            _require_private(file)
            said, fingerprint = f"{file} is intact", await _inspect(config)
        else:
            _require_writable(file)
            said, fingerprint = f"{file} will be created on the first run", None
        if fingerprint is None and not key.exists():
            _require_writable(key)
            return [said, f"its key {key} will be created on the first run"]
        read_key(key, fingerprint)
        _require_private(key)
    return [said, f"its key is {key}"]


async def _inspect(config: Config) -> str | None:
    """Check the store, and return the fingerprint of its key if it has one."""
    async with opened(config) as engine, engine.connect() as connection:
        if not config.database_url:
            verdict = await connection.exec_driver_sql("PRAGMA quick_check(1)")
            if verdict.scalar() != "ok":
                raise InputError(f"{sqlite_path(config)} is damaged: restore a backup")
        await connection.run_sync(is_current)
        if await connection.run_sync(lambda plain: inspect(plain).has_table(state.name)):
            return await key_fingerprint(connection)
    return None


def _require_writable(path: Path) -> None:
    nearest = next(each for each in (path, *path.absolute().parents) if each.exists())
    if not os.access(nearest, os.W_OK) or not (nearest == path or nearest.is_dir()):
        raise InputError(f"cannot write to {nearest}: run as its owner, or set another data_dir")


def _require_private(path: Path) -> None:
    if is_exposed(path):
        raise InputError(f"other users have access to {path}: run  chmod 600 {path}")
