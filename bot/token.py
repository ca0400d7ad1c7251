"""What can be told from a bot token, and what to say when it is missing or wrong."""

import base64

import discord

from worker.settings import SetupError

HOW_TO_GET_ONE = (
    "create an application at https://discord.com/developers/applications, choose Bot, then Reset "
    "Token, and put DISCORD_TOKEN=<the token> in a file named .env"
)
NO_TOKEN = f"DISCORD_TOKEN is not set: {HOW_TO_GET_ONE}."
WRONG_TOKEN = f"DISCORD_TOKEN is not a valid bot token: {HOW_TO_GET_ONE}."


def invite_link(token: str) -> str:
    """A token starts with the bot's id in base64, so the link needs no call to Discord."""
    try:
        encoded_id, _, _ = token.split(".")
        bot_id = int(base64.urlsafe_b64decode(encoded_id + "=="))
    except ValueError:
        raise SetupError(WRONG_TOKEN) from None
    # Answers to a slash command need no permission at all.
    return discord.utils.oauth_url(bot_id, permissions=discord.Permissions.none())
