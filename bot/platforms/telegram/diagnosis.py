"""What `rifq doctor` learns from Telegram."""

from telegram.error import InvalidToken, TelegramError

from bot.config import TelegramConfig
from bot.platforms.telegram.client import WRONG_TOKEN, create_bot
from classifiers.errors import InputError

# The last lets it post in a forum's closed topics.
INVITED_WITH = "delete_messages+restrict_members+manage_topics"


async def diagnose(config: TelegramConfig) -> list[str]:
    bot = create_bot(config)
    try:
        await bot.initialize()
        account = bot.bot
    except InvalidToken:
        raise InputError(WRONG_TOKEN) from None
    except TelegramError as error:
        raise InputError(
            f"{config.api_url} does not answer ({error}). Check the network and telegram.proxy."
        ) from None
    finally:
        await bot.request.shutdown()
    if account.can_join_groups is False:
        raise InputError("the bot may not join groups: send /setjoingroups to @BotFather")
    invitation = f"{account.link}?startgroup&admin={INVITED_WITH}"
    return [f"signed in as @{account.username}", f"add it to a group: {invitation}"]
