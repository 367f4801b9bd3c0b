"""The bot that one would write on `arabic-toxic`. It runs in the peer's environment."""

import json
import sys
from typing import Any

from arabic_toxic import is_toxic


def run_telegram(token: str, api_url: str) -> None:
    from telegram.ext import Application, MessageHandler, filters

    async def moderate(update: Any, _: object) -> None:
        if is_toxic(update.effective_message.text):
            await update.effective_message.delete()

    application = Application.builder().token(token).base_url(f"{api_url}/bot").build()
    application.add_handler(MessageHandler(filters.TEXT, moderate))
    application.run_polling()


def run_discord(token: str, api_url: str, gateway_url: str) -> None:
    import discord
    import yarl

    discord.http.Route.BASE = api_url
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(gateway_url)
    intents = discord.Intents(guilds=True, guild_messages=True, message_content=True)
    client = discord.Client(intents=intents, guild_ready_timeout=0)

    @client.event
    async def on_message(message: discord.Message) -> None:
        if not message.author.bot and is_toxic(message.content):
            await message.delete()

    client.run(token, log_handler=None)


if __name__ == "__main__":
    {"telegram": run_telegram, "discord": run_discord}[sys.argv[1]](**json.loads(sys.argv[2]))
