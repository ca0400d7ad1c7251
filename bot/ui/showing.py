"""Shows a text with its buttons, as an answer or in place of an earlier one."""

from dataclasses import replace
from typing import Any

import discord

from bot.backend import backend_of
from bot.ui.buttons.actions import Buttons
from bot.ui.rendering import Rendered
from bot.ui.responding import as_edit, respond


def with_buttons(shown: Rendered, buttons: Buttons, locale: discord.Locale) -> dict[str, Any]:
    return shown.arguments() | {"view": replace(buttons, form=shown.form).view(locale)}


def as_replacement(shown: Rendered, buttons: Buttons, locale: discord.Locale) -> dict[str, Any]:
    return as_edit(with_buttons(shown, buttons, locale))


async def show(
    interaction: discord.Interaction,
    shown: Rendered,
    buttons: Buttons,
    private: bool,
    original: str | None = None,
    **more: Any,
) -> None:
    message = with_buttons(shown, buttons, interaction.locale)
    sent = await respond(interaction, private=private, **message, **more)
    if sent and original and buttons.can_fix:
        backend_of(interaction).originals.add(sent, original, interaction.user.id)
