"""The `rifq` command. Each command imports what it needs when called, so the rest start fast."""

import gc
import sys

import typer

from bot.cli import checking, serving, simulating, training
from classifiers.errors import InputError

app = typer.Typer(
    help="Rifq protects Arabic-speaking Telegram and Discord groups from cyberbullying.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command()(serving.run)
app.command()(checking.check)
app.command()(simulating.simulate)
app.command()(training.train)
app.command()(training.evaluate)
app.command()(training.compare)
app.command()(serving.doctor)
app.command()(serving.backup)
app.command()(serving.restore)
app.command()(serving.copy_to_postgres)
app.command()(serving.rotate_key)
app.command()(serving.new_key)


def main() -> None:
    # Messages make many short-lived objects and few cycles, so collecting often only costs time.
    gc.set_threshold(20_000)
    try:
        app()
    except InputError as error:
        sys.exit(f"rifq: {error}")
