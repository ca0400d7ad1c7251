"""The boxes that people type in. What they typed is given back if it can't be used."""

import discord

from bot.ui.errors import report
from bot.ui.rendering import as_file, length
from bot.ui.responding import respond
from model.errors import FanyiError

BOX_LIMIT = 4000


class Box(discord.ui.Modal):
    def __init__(self, title: str) -> None:
        # Discord doesn't say when a modal is dismissed, so an unanswered one must expire.
        super().__init__(title=title, timeout=24 * 3600)
        self.fields: list[discord.ui.TextInput[Box]] = []

    def add_field(
        self, name: str, label: str, text: str | None = None
    ) -> "discord.ui.TextInput[Box]":
        field: discord.ui.TextInput[Box] = discord.ui.TextInput(
            style=discord.TextStyle.paragraph, max_length=BOX_LIMIT, custom_id=name, default=text
        )
        self.add_item(discord.ui.Label(text=label, component=field))
        self.fields.append(field)
        return field

    async def on_error(self, interaction: discord.Interaction, error: Exception) -> None:  # type: ignore[override]
        await report(interaction, error)
        if (typed := self.fields[-1].value).strip():  # the box has closed, and took the only copy
            await respond(interaction, file=as_file(typed.encode(), "your-text.txt"))


def check_fits(*texts: str) -> None:
    if any(length(text) > BOX_LIMIT for text in texts):
        raise FanyiError(
            "A box holds {limit:,} characters, and this is longer; translate it in parts.",
            limit=BOX_LIMIT,
        )
