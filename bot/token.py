"""What can be told from a bot token, and what to say when it is missing or wrong."""

import base64

import discord

from bot.access.permissions import TO_REPLY
from worker.settings import SetupError

HOW_TO_GET_ONE = (
    "create an application at https://discord.com/developers/applications, choose Bot, then Reset "
    "Token, and put DISCORD_TOKEN=<the token> in a file named .env"
)
NO_TOKEN = f"DISCORD_TOKEN is not set: {HOW_TO_GET_ONE}."
WRONG_TOKEN = f"DISCORD_TOKEN is not a valid bot token: {HOW_TO_GET_ONE}."
NO_INTENT = (
    "FANYI_READ_MESSAGES needs Discord's consent: at https://discord.com/developers/applications "
    "choose Bot and turn on Message Content Intent, or remove that setting."
)


def bot_id(token: str) -> int:
    """A token starts with it in base64, so the links need no call to Discord."""
    try:
        encoded_id, _, _ = token.split(".")
        return int(base64.urlsafe_b64decode(encoded_id + "=="))
    except ValueError:
        raise SetupError(WRONG_TOKEN) from None


def invite_link(token: str, reads_messages: bool) -> str:
    # Answers to a command need no permission at all.
    to_post = ["send_messages", "send_messages_in_threads", "manage_webhooks"]
    names = [*TO_REPLY, *to_post] if reads_messages else []
    permissions = discord.Permissions(**dict.fromkeys(names, True))
    return discord.utils.oauth_url(bot_id(token), permissions=permissions)


def account_link(application: int) -> str:
    link = discord.utils.oauth_url(application, scopes=["applications.commands"])
    return f"{link}&integration_type=1"
