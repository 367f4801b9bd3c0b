"""The commands of someone who runs the bot."""

import time
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Annotated

import typer

from classifiers.errors import InputError

ConfigFile = Annotated[
    Path | None,
    typer.Option("--config", metavar="FILE", help="Settings; config.toml if there is one."),
]


def run(config: ConfigFile = None) -> None:
    """Moderate on each platform that has a token."""
    from bot.config import load_config
    from bot.runtime.service import serve

    serve(load_config(config))


def doctor(
    config: ConfigFile = None,
    chat: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Also post, edit and delete a message in this chat."),
    ] = None,
) -> None:
    """Check the settings, tokens, model, database and key."""
    import asyncio

    from bot.config import load_config
    from bot.logs import start_logging
    from bot.operations.doctor import CheckResult, examine
    from bot.operations.self_test import try_chat

    def show(result: CheckResult) -> None:
        heading = f"{'ok' if result.sound else 'PROBLEM':9}{result.subject:10}"
        typer.echo(heading + f"\n{'':{len(heading)}}".join(result.lines))

    async def failed_checks(results: AsyncIterator[CheckResult]) -> list[str]:
        failed = []
        async for result in results:
            show(result)
            failed += [] if result.sound else [result.subject]
        return failed

    settings = load_config(config)
    start_logging(settings.secrets)
    show(CheckResult("settings", True, [f"valid; new groups start in {settings.language!r}"]))
    failed = asyncio.run(failed_checks(examine(settings)))
    if chat and not failed:
        failed = asyncio.run(failed_checks(try_chat(settings, chat)))
    if failed:
        raise InputError(f"not ready to run; fix what is marked PROBLEM: {', '.join(failed)}")


def backup(
    file: Annotated[Path | None, typer.Argument(help="Default: rifq-DATE-TIME.db here.")] = None,
    config: ConfigFile = None,
) -> None:
    """Save the database to a file, even while the bot runs."""
    import asyncio

    from bot.config import load_config
    from bot.operations.backup import back_up

    settings = load_config(config)
    if file is None or file.is_dir():
        file = (file or Path()) / time.strftime("rifq-%Y%m%d-%H%M%S.db")
    typer.echo(f"Saved to {file}. {_contents(asyncio.run(back_up(settings, file)))}")
    typer.echo(f"The key is not in it. Keep a copy of {settings.key_path} in another place.")
    if file.resolve().parent in (settings.data_dir.resolve(), settings.key_path.resolve().parent):
        typer.echo("Move the backup out of that folder, away from the database and its key.")


def restore(
    file: Annotated[Path, typer.Argument(help="A file from `rifq backup`.")],
    config: ConfigFile = None,
) -> None:
    """Fill an empty database from a backup."""
    import asyncio

    from bot.config import load_config
    from bot.operations import backup as backups

    settings = load_config(config)
    typer.echo(f"Restored. {_contents(asyncio.run(backups.restore(settings, file)))}")
    if not settings.key_path.exists():
        typer.echo(f"Put its key at {settings.key_path} before you start the bot.")


def copy_to_postgres(config: ConfigFile = None) -> None:
    """Copy the SQLite database in data_dir to database_url."""
    import asyncio

    from bot.config import load_config
    from bot.operations import backup as backups

    settings = load_config(config)
    typer.echo(f"Copied. {_contents(asyncio.run(backups.copy_to_postgres(settings)))}")
    typer.echo(f"Every machine that runs the bot needs a copy of {settings.key_path}.")


def new_key(
    config: ConfigFile = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Replace a lost key, giving up the stored evidence."""
    import asyncio

    from bot.config import load_config
    from bot.operations.keys import replace_lost_key

    settings = load_config(config)
    if not (yes or settings.key_path.exists()):
        typer.confirm(
            "Erase the text and names in every case, the allowed texts and the logs of changes? "
            "Strikes and other settings stay",
            abort=True,
        )
    asyncio.run(replace_lost_key(settings))
    typer.echo(f"The new key is {settings.key_path}. Keep a copy of it.")


def rotate_key(config: ConfigFile = None) -> None:
    """Replace a leaked key, keeping all the evidence."""
    import asyncio

    from bot.config import load_config
    from bot.operations import keys

    settings = load_config(config)
    retired = asyncio.run(keys.rotate_key(settings))
    typer.echo(f"The new key is {settings.key_path}. Keep a copy of it.")
    typer.echo(f"Earlier backups still open with the old key, which is now {retired}.")
    typer.echo("Make a new backup, then delete those backups and that key.")


def _contents(copied: tuple[int, int]) -> str:
    return "Groups: {:,}; cases: {:,}.".format(*copied)
