"""The answer to /help, and to a private message that is no command."""

from collections.abc import Iterator, Sequence

from bot.text.catalogues import Catalogue
from bot.text.posts import Post, Text, lines, say


def help_post(
    catalogue: Catalogue,
    platform: str,
    for_anyone: Sequence[str],
    for_admins: Sequence[str],
    *,
    in_group: bool,
) -> Post:
    rows = [
        say(catalogue, "help.about"),
        say(catalogue, f"help.report.{platform}"),
        *_commands(catalogue, for_anyone),
    ]
    if for_admins:
        rows += [(), say(catalogue, "help.for_admins"), *_commands(catalogue, for_admins)]
    elif not in_group:
        rows += [(), say(catalogue, "help.admins_ask_in_group")]
    return Post(lines(*rows))


def short_help(catalogue: Catalogue, platform: str) -> Post:
    """Answer someone who has just written to the bot. They may want help, and not a menu."""
    return Post(lines(say(catalogue, "help.short"), say(catalogue, f"target.report.{platform}")))


def _commands(catalogue: Catalogue, names: Sequence[str]) -> Iterator[Text]:
    for name in names:
        description = catalogue(f"command.{name}")
        yield say(catalogue, "help.row", command=f"/{name}", description=description)
