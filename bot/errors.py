"""The one place that turns a failure into a reply."""

import logging
from contextlib import suppress

import discord

from bot.rendering import plain
from model.errors import FanyiError

log = logging.getLogger(__name__)


async def report(interaction: discord.Interaction, error: Exception) -> None:
    cause = getattr(error, "original", error)
    if isinstance(cause, FanyiError):
        sentence = plain(str(cause))
    else:
        sentence = "Something went wrong; please try again."
        log.error("Interaction %s failed", interaction.id, exc_info=cause)
    with suppress(discord.HTTPException):  # the interaction has expired: nobody is left to tell
        if interaction.response.is_done():
            await interaction.followup.send(sentence, ephemeral=True)
        else:
            await interaction.response.send_message(sentence, ephemeral=True)
