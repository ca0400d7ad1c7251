"""/translate, and Apps → Translate on a message."""

import asyncio

import discord
from discord import app_commands
from discord.ext import commands

from bot.backend import Backend
from bot.locale.catalogue import say
from bot.ui.errors import report
from bot.ui.options import TARGET_CHOICES
from bot.ui.reading import text_of
from bot.ui.rendering import as_file
from bot.ui.reply_buttons import reply, with_notice
from model.errors import FanyiError
from model.language import Target


class TranslateCog(commands.Cog):
    def __init__(self, backend: Backend, tree: app_commands.CommandTree) -> None:
        self.backend = backend
        tree.add_command(app_commands.ContextMenu(name="Translate", callback=self.on_menu))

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
        private: bool | None = None,
    ) -> None:
        target = Target(to) if to else None
        if text is None:
            modal = ParagraphModal(self, target, private, interaction.locale)
            await interaction.response.send_modal(modal)
        else:
            await self.answer(interaction, text, target, private)

    async def on_menu(self, interaction: discord.Interaction, message: discord.Message) -> None:
        await self.answer(
            interaction, await asyncio.to_thread(text_of, message), None, private=True
        )

    async def answer(
        self,
        interaction: discord.Interaction,
        text: str,
        target: Target | None,
        private: bool | None,
    ) -> None:
        if not text.strip():
            raise FanyiError("There is no text to translate.")
        requester = await self.backend.admission.admit(interaction, len(text))
        private = requester.private if private is None else private
        await interaction.response.defer(ephemeral=private, thinking=True)
        translation = await self.backend.translate(requester, text, target)
        shown = with_notice(translation, interaction.locale)
        await reply(interaction, shown, translation.target, private)


class ParagraphModal(discord.ui.Modal):
    """A slash option can't hold a line break; this can."""

    def __init__(
        self, cog: TranslateCog, target: Target | None, private: bool | None, locale: discord.Locale
    ) -> None:
        # Discord doesn't say when a modal is dismissed, so an unanswered one must expire.
        super().__init__(title=say(locale, "Translate"), timeout=24 * 3600)
        self.cog, self.target, self.private = cog, target, private
        self.text: discord.ui.TextInput[ParagraphModal] = discord.ui.TextInput(
            style=discord.TextStyle.paragraph, max_length=4000, custom_id="text"
        )
        self.add_item(discord.ui.Label(text=say(locale, "Text"), component=self.text))

    async def on_submit(self, interaction: discord.Interaction) -> None:
        await self.cog.answer(interaction, self.text.value, self.target, self.private)

    async def on_error(self, interaction: discord.Interaction, error: Exception) -> None:  # type: ignore[override]
        await report(interaction, error)
        if self.text.value.strip():  # the box has closed, and took the only copy with it
            copy = as_file(self.text.value.encode(), "your-text.txt")
            await interaction.followup.send(file=copy, ephemeral=True)
