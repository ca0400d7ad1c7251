"""Who may change a server's memory."""

import discord

from bot.access.permissions import is_fixer, joined_server
from bot.access.requester import Requester
from bot.backend import backend_of
from model.errors import FanyiError


async def fixing_requester(interaction: discord.Interaction) -> tuple[int, Requester]:
    """The server and the user, if that has Manage Server or the role that was named."""
    server = joined_server(interaction)
    requester = await backend_of(interaction).admission.requester(interaction)
    if not is_fixer(interaction, requester.server.fixers):
        raise FanyiError("This takes Manage Server, or the role named with /memory role.")
    return server, requester
