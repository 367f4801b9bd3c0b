"""The command that judges single messages."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from classifiers.errors import InputError

PolicySource = Annotated[
    str, typer.Option("--policy", metavar="P", help="balanced, friends, strict, or a TOML file.")
]
ModelFolder = Annotated[
    Path | None, typer.Option("--model", metavar="DIR", help="A model other than Rifq's own.")
]


def check(
    texts: Annotated[
        list[str] | None, typer.Argument(metavar="[TEXT]...", help="Messages.")
    ] = None,
    file: Annotated[
        Path | None,
        typer.Option("--file", metavar="FILE", help="One message a line; - is standard input."),
    ] = None,
    policy: PolicySource = "balanced",
    model: ModelFolder = None,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a line.")] = False,
) -> None:
    """Judge messages, each as a member's first, and show why."""
    if not texts and file is None:
        raise InputError('nothing to check: give a message in quotes, as in rifq check "مرحبا"')
    try:
        given = [os.fsencode(text).decode() for text in texts or ()]
    except UnicodeError:
        raise InputError("a message is not UTF-8 text; put it in a file and use --file") from None

    from bot.simulation.check.command import run_check

    for printed in run_check(given, file, model, policy, as_json=as_json):
        sys.stdout.buffer.write(printed)
        sys.stdout.buffer.flush()
