"""The platforms' command menus, made from the table and the handlers' signatures."""

from typing import get_args

from bot.commands.arguments import KeywordType
from bot.commands.parameters import Parameter, parameters_of
from bot.commands.table import COMMANDS
from bot.config import Language
from bot.platforms.base import STAFF, MenuEntry, Option, Right
from bot.text.catalogues import load_catalogue


def menu() -> list[MenuEntry]:
    return [
        MenuEntry(
            name,
            {
                language: load_catalogue(language)(f"command.{name}")
                for language in get_args(Language)
            },
            next((right for right in Right if right in command.rights), None),
            tuple(_option(name, each) for each in parameters_of(command.handler) if each.in_menu),
            any_moderator=command.rights == STAFF,
        )
        for name, command in COMMANDS.items()
        if command.in_menu
    ]


def _option(command: str, parameter: Parameter) -> Option:
    name, catalogues = parameter.name, list(map(load_catalogue, get_args(Language)))
    own_key = f"option_of.{command}.{name}"
    key = own_key if own_key in catalogues[0].entries else f"option.{name}"
    description = " · ".join(catalogue(key) for catalogue in catalogues)
    choices = parameter.type.choices if isinstance(parameter.type, KeywordType) else ()
    return Option(name, description, choices, parameter.required)
