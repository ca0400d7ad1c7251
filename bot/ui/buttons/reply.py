"""The buttons under a reply. Each reads its text from the message itself."""

import asyncio
import re
from dataclasses import replace
from typing import Any, Self

import discord

from bot.access.permissions import is_in_server
from bot.access.posting import Poster
from bot.backend import backend_of
from bot.ui.buttons.actions import BUTTON_ID, PINYIN, Action, Buttons
from bot.ui.edit_box import open_edit_box
from bot.ui.errors import report
from bot.ui.fix_box import open_fix_box
from bot.ui.rendering import Rendered, read_back, rendered
from bot.ui.responding import think
from bot.ui.showing import show
from model.language import Target
from model.text.chinese.pinyin import to_pinyin
from model.text.chinese.traditional import in_traditional
from model.translation import without_marks


class ReplyButton(discord.ui.DynamicItem[discord.ui.Button[discord.ui.View]], template=BUTTON_ID):
    @classmethod
    async def from_custom_id(
        cls, interaction: discord.Interaction, item: discord.ui.Item[Any], match: re.Match[str], /
    ) -> Self:
        return cls(discord.ui.Button(custom_id=match[0]))

    async def callback(self, interaction: discord.Interaction) -> None:
        message, action = interaction.message, Action(self.custom_id.split(":")[1])
        buttons = message and Buttons.of(message)
        assert message and buttons
        try:
            if action is Action.FIX:
                await open_fix_box(interaction, message)
            elif action is Action.EDIT:
                await open_edit_box(interaction, message, buttons)
            elif action is Action.SEND:
                await send(interaction, message, buttons)
            else:
                await rewrite(interaction, message, buttons, action)
        except Exception as error:  # discord.py has no error handler for these buttons
            await report(interaction, error)


def notice_of(message: discord.Message, form: str) -> str | None:
    """A mark of doubt goes wherever the text does."""
    last_line = message.content.rpartition("\n")[2]
    has_one = form.endswith("1") if form.isdigit() else last_line.startswith("-# ")
    return last_line.removeprefix("-# ") if has_one else None


async def rewrite(
    interaction: discord.Interaction, message: discord.Message, buttons: Buttons, action: Action
) -> None:
    backend = backend_of(interaction)
    sizes = [
        len(message.content),
        *map(len, message.embeds),
        *(a.size for a in message.attachments),
    ]
    requester = await backend.admission.admit(interaction, sum(sizes))
    await think(interaction)
    marked = await read_back(message, buttons.form)
    text, can_send = without_marks(marked), buttons.can_send or not message.flags.ephemeral
    if action is Action.BACK:
        target = requester.script if buttons.written_in == Target.ENGLISH else Target.ENGLISH
        translation = await backend.translate(requester, text, target)
        is_new = not translation.unchanged
        new = Buttons(target, "", is_new and is_in_server(interaction), is_new and can_send)
        shown = rendered(translation, interaction.locale)
    elif action is Action.PINYIN:
        shown = Rendered(await asyncio.to_thread(to_pinyin, text))
        new = Buttons(PINYIN, "", can_send=can_send)
    else:
        converted = await asyncio.to_thread(
            in_traditional, marked, await backend.glossary(requester)
        )
        shown = Rendered(converted, notice_of(message, buttons.form))
        new = Buttons(Target.TRADITIONAL, "", can_send=can_send)
    await show(interaction, shown, new, private=True, original=text)


async def send(
    interaction: discord.Interaction, message: discord.Message, buttons: Buttons
) -> None:
    backend, poster = backend_of(interaction), Poster.of(interaction)
    await backend.admission.admit(interaction)
    await interaction.response.defer()
    text = await read_back(message, buttons.form)
    shown = Rendered(text, notice_of(message, buttons.form), heading=f"{poster.user.mention}:")
    await backend.posting.check(poster, text, shown.needs, is_new=True)
    no_previews = not poster.permissions.embed_links
    # It has no Fix, which would show everybody the original.
    await show(
        interaction, shown, Buttons(buttons.written_in, ""), False, suppress_embeds=no_previews
    )
    await interaction.edit_original_response(
        view=replace(buttons, can_send=False).view(interaction.locale)
    )
