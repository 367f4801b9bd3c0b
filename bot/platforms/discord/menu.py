"""The core's menu, as Discord's application commands."""

from collections.abc import Sequence

from discord import AppCommandOptionType, AppCommandType

from bot.platforms.base import MenuEntry, Option
from bot.platforms.discord.internals import Payload
from bot.platforms.discord.permissions import OF_RIGHT
from bot.text.posts import shorten

# A slash command cannot reply, so these are in a message's own menu, under these labels.
ON_MESSAGES = {"report": "إبلاغ المشرفين | Report", "del": "حذف | Delete"}
COMMAND_OF_LABEL = {label: command for command, label in ON_MESSAGES.items()}
PERSONAL = frozenset({"appeal", "tell", "mydata", "forgetme", "privacy", "help"})
IN_GUILDS, IN_PRIVATE = 0, 1
DESCRIPTION_LENGTH = 100
PICKERS = {
    "member": AppCommandOptionType.user,
    "role": AppCommandOptionType.role,
    "channel": AppCommandOptionType.channel,
    "file": AppCommandOptionType.attachment,
}


def commands(menu: Sequence[MenuEntry]) -> list[Payload]:
    return [_command(entry) for entry in menu]


def _command(entry: MenuEntry) -> Payload:
    # Discord shows a command to those who hold all the permissions named, never just one of them.
    shown_to = OF_RIGHT.get(entry.right) if entry.right and not entry.any_moderator else None
    permissions = str(shown_to.value) if shown_to else None
    if entry.name in ON_MESSAGES:
        return {
            "type": AppCommandType.message.value,
            "name": ON_MESSAGES[entry.name],
            "default_member_permissions": permissions,
            "contexts": [IN_GUILDS],
        }
    # Arabic is not one of Discord's locales, so one description carries every language.
    description = " | ".join(text for _, text in sorted(entry.descriptions.items()))
    return {
        "type": AppCommandType.chat_input.value,
        "name": entry.name,
        "description": shorten(description, DESCRIPTION_LENGTH),
        "options": [_option(it) for it in sorted(entry.options, key=lambda it: not it.required)],
        "default_member_permissions": permissions,
        "contexts": [IN_GUILDS, IN_PRIVATE] if entry.name in PERSONAL else [IN_GUILDS],
    }


def _option(option: Option) -> Payload:
    choices = [{"name": choice, "value": choice} for choice in option.choices]
    return {
        "type": PICKERS.get(option.name, AppCommandOptionType.string).value,
        "name": option.name,
        "description": shorten(option.description, DESCRIPTION_LENGTH),
        "required": option.required,
        **({"choices": choices} if choices else {}),
    }
