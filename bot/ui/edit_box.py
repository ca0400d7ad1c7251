"""Edit: corrects a private translation before it is sent. Nothing is remembered."""

import discord

from bot.access.permissions import is_fixer
from bot.access.posting import Poster
from bot.backend import backend_of
from bot.locale.catalogue import say
from bot.ui.boxes import Box, check_fits
from bot.ui.buttons.actions import Buttons
from bot.ui.rendering import Rendered, read_back
from bot.ui.showing import as_replacement
from model.errors import FanyiError
from model.translation import without_marks


async def open_edit_box(
    interaction: discord.Interaction, message: discord.Message, buttons: Buttons
) -> None:
    backend = backend_of(interaction)
    # Otherwise Edit and Send would be a way to post anything at all past AutoMod.
    if not backend.posting.can_check_any_text(Poster.of(interaction)):
        requester = await backend.admission.requester(interaction)
        if not is_fixer(interaction, requester.server.fixers):
            raise FanyiError(
                "Fanyi can't read this server's AutoMod rules, so only its staff can edit."
            )
    text = without_marks(await read_back(message, buttons.form))
    check_fits(text)
    await interaction.response.send_modal(EditBox(text, buttons, interaction.locale))


class EditBox(Box):
    def __init__(self, text: str, buttons: Buttons, locale: discord.Locale) -> None:
        super().__init__(say(locale, "Edit"))
        self.buttons, self.text = buttons, self.add_field("text", say(locale, "Translation"), text)

    async def on_submit(self, interaction: discord.Interaction) -> None:
        if not (text := self.text.value.strip()):
            raise FanyiError("The translation is blank.")
        edit = as_replacement(Rendered(text), self.buttons, interaction.locale)
        await interaction.response.edit_message(**edit)
