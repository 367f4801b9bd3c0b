"""The commands of someone who runs the bot."""

from pathlib import Path
from typing import Annotated

import typer

ConfigFile = Annotated[
    Path | None,
    typer.Option("--config", metavar="FILE", help="Settings; config.toml if there is one."),
]


def run(config: ConfigFile = None) -> None:
    """Moderate on each platform that has a token."""
    from bot.config import load_config
    from bot.service import serve

    serve(load_config(config))
