"""A job's Cancel button. Its id names the job, so it works after a restart."""

import asyncio
import re
from typing import Any, Self

import discord

from bot.backend import backend_of
from bot.locale.catalogue import say
from bot.ui.errors import report
from bot.ui.job_messages import CANCELLED


class CancelButton(
    discord.ui.DynamicItem[discord.ui.Button[discord.ui.View]], template=r"cancel:(?P<job>\w+)"
):
    def __init__(self, job_id: str, locale: discord.Locale) -> None:
        super().__init__(
            discord.ui.Button(label=say(locale, "Cancel"), custom_id=f"cancel:{job_id}")
        )
        self.job_id = job_id

    @classmethod
    async def from_custom_id(
        cls, interaction: discord.Interaction, item: discord.ui.Item[Any], match: re.Match[str], /
    ) -> Self:
        return cls(match["job"], interaction.locale)

    async def callback(self, interaction: discord.Interaction) -> None:
        jobs, owner = backend_of(interaction).jobs, str(interaction.user.id)
        try:
            await interaction.response.defer()
            await asyncio.to_thread(jobs.remove, owner, self.job_id, even_if_ended=False)
            await interaction.edit_original_response(
                content=say(interaction.locale, CANCELLED), view=None
            )
        except Exception as error:  # discord.py has no error handler for these buttons
            await report(interaction, error)
