"""Fix: corrects a translation for good, at once or after a review."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

import discord

from bot.access.permissions import Place, is_fixer, joined_server
from bot.access.posting import Poster, PostingError
from bot.backend import backend_of
from bot.corrections import check_correction, mend_public_reply, remember
from bot.locale.catalogue import say
from bot.storage.suggestions import Correction
from bot.ui.boxes import Box, check_fits
from bot.ui.buttons.actions import PINYIN, Buttons
from bot.ui.reading import text_of
from bot.ui.rendering import Rendered, read_back
from bot.ui.responding import tell, think
from bot.ui.showing import as_replacement
from model.errors import FanyiError
from model.language import Target
from model.text.direction import language_of
from model.translation import without_marks

# A box must be the first answer, and that is due within three seconds.
TRANSLATING_SECONDS = 2


@dataclass(frozen=True)
class Mistake:
    source: str | None  # None if it is no longer known, and the user must give it
    shown: str
    target: Target
    reply: tuple[int, int] | None = None
    followed: tuple[int, int] | None = None
    buttons: Buttons | None = None  # of the reply whose Fix was pressed


async def open_fix_box(interaction: discord.Interaction, message: discord.Message) -> None:
    """On one of our replies or copies, or on a message that has yet to be translated."""
    joined_server(interaction)
    backend, buttons = backend_of(interaction), Buttons.of(message)
    is_ours = message.author == interaction.client.user
    origin = await asyncio.to_thread(backend.replies.origin, message.id)
    if (is_ours and not (buttons and buttons.can_fix)) or (
        buttons and buttons.written_in == PINYIN
    ):
        raise FanyiError("That message is no translation that can be fixed.")
    if not (is_ours and buttons):
        mistake = await translate_anew(interaction, await fetch(interaction, origin) or message)
    else:
        followed = await fetch(interaction, origin)
        source = (
            text_of(followed, with_previews=False)
            if followed
            else backend.originals.get(message.id)
        )
        shown = without_marks(await read_back(message, buttons.form))
        reply = None if message.flags.ephemeral else (message.channel.id, message.id)
        pressed = buttons if interaction.message else None
        mistake = Mistake(source, shown, Target(buttons.written_in), reply, origin, pressed)
    check_fits(mistake.source or "", mistake.shown)
    await interaction.response.send_modal(FixBox(mistake, interaction.locale))


async def fetch(
    interaction: discord.Interaction, origin: tuple[int, int] | None
) -> discord.Message | None:
    """Only a message that the user can read."""
    channel = interaction.client.get_channel(origin[0]) if origin else None
    user = interaction.user
    if origin and isinstance(channel, Place) and isinstance(user, discord.Member):
        with suppress(discord.NotFound, discord.Forbidden):
            is_readable = channel.permissions_for(user).view_channel
            return await channel.fetch_message(origin[1]) if is_readable else None
    return None


async def translate_anew(interaction: discord.Interaction, message: discord.Message) -> Mistake:
    backend, source = backend_of(interaction), text_of(message, with_previews=False)
    check_fits(source)
    requester = await backend.admission.admit(interaction, len(source))
    try:
        translating = backend.translate(requester, source, None)
        translation = await asyncio.wait_for(translating, TRANSLATING_SECONDS)
    except TimeoutError:
        raise FanyiError(
            "That takes too long here; translate it first, and then press Fix."
        ) from None
    if not language_of(source):
        raise FanyiError("There is no text to translate.")
    return Mistake(
        source, translation.text, translation.target, followed=(message.channel.id, message.id)
    )


class FixBox(Box):
    def __init__(self, mistake: Mistake, locale: discord.Locale) -> None:
        super().__init__(say(locale, "Fix translation"))
        self.mistake, self.source = mistake, None
        if mistake.source:
            self.add_item(discord.ui.TextDisplay(mistake.source))
        else:
            self.source = self.add_field("source", say(locale, "The original text"))
        self.text = self.add_field("text", say(locale, "Translation"), mistake.shown)

    async def on_submit(self, interaction: discord.Interaction) -> None:
        backend, mistake, server = backend_of(interaction), self.mistake, joined_server(interaction)
        correction = Correction(
            user=interaction.user.id,
            source=(self.source.value if self.source else mistake.source or "").strip(),
            shown=mistake.shown,
            target=mistake.target,
            fixed=self.text.value.strip(),
            reply=mistake.reply,
            followed=mistake.followed,
        )
        check_correction(correction)
        requester = await backend.admission.admit(interaction, len(correction.fixed))
        if not is_fixer(interaction, requester.server.fixers):
            await think(interaction)
            await asyncio.to_thread(backend.suggestions.add, server, correction)
            await tell(interaction, "Thank you. Your correction waits for the staff's review.")
            return
        # Only the interaction of its own button can edit a private reply.
        own_buttons = None if mistake.followed else mistake.buttons
        await (interaction.response.defer() if own_buttons else think(interaction))
        await remember(backend, requester, correction)
        with suppress(PostingError):
            if mistake.reply:
                await backend.posting.check(Poster.of(interaction), correction.fixed)
            if own_buttons:
                edit = as_replacement(Rendered(correction.fixed), own_buttons, interaction.locale)
                await interaction.edit_original_response(**edit)
            else:
                await mend_public_reply(interaction.client, correction, interaction.locale)
        await tell(interaction, "Remembered. This server now gets that translation.")
