"""/translate."""

import asyncio
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.errors import report
from bot.options import TARGET_CHOICES
from bot.rendering import as_file, render
from bot.shutdown import hold_shutdown
from model.errors import FanyiError
from model.language import Target
from worker.client import QueueClient


class Translate(commands.Cog):
    def __init__(self, queue: QueueClient, answering: set[asyncio.Task[Any]]) -> None:
        self.queue, self.answering = queue, answering

    @app_commands.command(description="Translate between English and Chinese")
    @app_commands.describe(
        text="What to translate. Leave it out to get a box that takes several lines",
        to="The language you want. By default, the one that the text is not in",
        private="Show the translation only to you",
    )
    @app_commands.choices(to=TARGET_CHOICES)
    async def translate(
        self,
        interaction: discord.Interaction,
        text: app_commands.Range[str, 1, 6000] | None = None,
        to: str | None = None,
        private: bool = False,
    ) -> None:
        target = Target(to) if to else None
        if text is None:
            await interaction.response.send_modal(ParagraphModal(self, target, private))
        else:
            await self.answer(interaction, text, target, private)

    async def answer(
        self, interaction: discord.Interaction, text: str, target: Target | None, private: bool
    ) -> None:
        if not text.strip():
            raise FanyiError("There is no text to translate.")
        hold_shutdown(self.answering)
        await interaction.response.defer(ephemeral=private, thinking=True)
        (translation,) = await asyncio.wrap_future(self.queue.submit([text], target))
        await interaction.followup.send(**render(translation), ephemeral=private)


class ParagraphModal(discord.ui.Modal):
    """A slash option can't hold a line break; this can."""

    def __init__(self, cog: Translate, target: Target | None, private: bool) -> None:
        # Discord doesn't say when a modal is dismissed, so an unanswered one must expire.
        super().__init__(title="Translate", timeout=24 * 3600)
        self.cog, self.target, self.private = cog, target, private
        self.text: discord.ui.TextInput[ParagraphModal] = discord.ui.TextInput(
            style=discord.TextStyle.paragraph, max_length=4000, custom_id="text"
        )
        self.add_item(discord.ui.Label(text="Text", component=self.text))

    async def on_submit(self, interaction: discord.Interaction) -> None:
        await self.cog.answer(interaction, self.text.value, self.target, self.private)

    async def on_error(self, interaction: discord.Interaction, error: Exception) -> None:  # type: ignore[override]
        await report(interaction, error)
        if self.text.value.strip():  # the box has closed, and took the only copy with it
            copy = as_file(self.text.value.encode(), "your-text.txt")
            await interaction.followup.send(file=copy, ephemeral=True)
