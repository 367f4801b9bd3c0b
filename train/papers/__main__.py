"""Prints the papers' tables, or rewrites them in a page."""

import re
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from classifiers.errors import InputError
from train.papers.experiments import TABLES, Experiments
from train.papers.samples import open_corpora

_say = partial(print, file=sys.stderr, flush=True)


def regenerate(
    tables: Annotated[
        list[str] | None, typer.Argument(help=f"Any of {', '.join(TABLES)}; else all.")
    ] = None,
    corpora: Annotated[
        Path | None, typer.Option(help="A folder that holds the corpora; else they are downloaded.")
    ] = None,
    rows: Annotated[
        int | None, typer.Option(min=100, help="Use only so many training rows, for a quick run.")
    ] = None,
    repeats: Annotated[int, typer.Option(min=1, help="Splits to average for categories.")] = 5,
    page: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="Rewrite this page's tables.")
    ] = None,
) -> None:
    """Repeat each paper's main experiment on the open corpora."""
    if unknown := set(tables or []) - TABLES.keys():
        raise InputError(f"there is no table {min(unknown)!r}; choose from {', '.join(TABLES)}")
    experiments = Experiments(open_corpora(corpora, rows), repeats, _say)
    for name in tables or TABLES:
        _say(f"Table: {name}")
        text = TABLES[name](experiments)
        print(f"## {name}\n\n{text}\n", flush=True)
        if page:
            _replace_table(page, name, text)


def _replace_table(page: Path, name: str, text: str) -> None:
    between = re.compile(rf"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    updated, count = between.subn(lambda _: f"{text}\n", page.read_text("utf-8"), count=1)
    if not count:
        raise InputError(f"{page} has no place for it; add <!-- {name} --> and <!-- end --> lines")
    page.write_text(updated, "utf-8")


if __name__ == "__main__":
    try:
        typer.run(regenerate)
    except InputError as error:
        sys.exit(f"train.papers: {error}")
