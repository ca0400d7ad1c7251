"""/translate, and Apps → Translate on a message."""

import asyncio
from dataclasses import replace

import discord
from discord import app_commands
from discord.ext import commands

from bot.access.permissions import is_in_server
from bot.access.posting import Poster, PostingError
from bot.backend import Backend
from bot.locale.catalogue import say
from bot.ui.boxes import Box
from bot.ui.buttons.actions import Buttons
from bot.ui.options import TARGET_CHOICES
from bot.ui.reading import is_in_both_languages, text_of
from bot.ui.rendering import Rendered, rendered, without_previews
from bot.ui.responding import tell, think
from bot.ui.showing import show
from model.errors import FanyiError
from model.language import Target
from model.wording import Phrase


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
            modal = ParagraphBox(self, target, private, interaction.locale)
            await interaction.response.send_modal(modal)
        else:
            await self.answer(interaction, text, target, private)

    async def on_menu(self, interaction: discord.Interaction, message: discord.Message) -> None:
        text, target = await asyncio.to_thread(text_of, message), None
        if await asyncio.to_thread(is_in_both_languages, text):
            target = (await self.backend.admission.requester(interaction)).own_language
        await self.answer(interaction, text, target, private=True)

    async def answer(
        self,
        interaction: discord.Interaction,
        text: str,
        target: Target | None,
        private: bool | None,
    ) -> None:
        """What may not be posted is shown privately, with the reason."""
        if not text.strip():
            raise FanyiError("There is no text to translate.")
        requester = await self.backend.admission.admit(interaction, len(text))
        private = requester.private if private is None else private
        poster, locale = Poster.of(interaction), interaction.locale
        refusal = None if private else await self.refusal(poster)
        await think(interaction, private or bool(refusal))
        translation = await self.backend.translate(requester, text, target)
        shown, is_new = rendered(translation, locale), not translation.unchanged
        if is_new and not (private or refusal):
            if not poster.permissions.embed_links:
                shown = replace(shown, text=without_previews(shown.text))
            refusal = await self.refusal(poster, shown)
        private = private or bool(refusal) or not is_new
        buttons = Buttons(
            translation.target, "", is_new and is_in_server(interaction), is_new and private
        )
        await show(interaction, shown, buttons, private, text)
        if refusal:
            await tell(interaction, "Only you can see this. {why}", why=refusal)

    async def refusal(self, poster: Poster, shown: Rendered | None = None) -> Phrase | None:
        try:
            if shown:
                await self.backend.posting.check(poster, shown.text, shown.needs, is_new=True)
            else:
                await self.backend.posting.check(poster)
        except PostingError as error:
            return error.phrase
        return None


class ParagraphBox(Box):
    """A slash option can't hold a line break; this can."""

    def __init__(
        self, cog: TranslateCog, target: Target | None, private: bool | None, locale: discord.Locale
    ) -> None:
        super().__init__(say(locale, "Translate"))
        self.cog, self.target, self.private = cog, target, private
        self.text = self.add_field("text", say(locale, "Text"))

    async def on_submit(self, interaction: discord.Interaction) -> None:
        await self.cog.answer(interaction, self.text.value, self.target, self.private)
