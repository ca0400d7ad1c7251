"""Shows the oldest waiting correction, with buttons to approve or reject it."""

import asyncio
import re
from typing import Any, Self

import discord

from bot.access.fixers import fixing_requester
from bot.backend import backend_of
from bot.corrections import mend_public_reply, remember
from bot.locale.catalogue import say
from bot.ui.errors import report
from bot.ui.rendering import as_file, length, plain
from bot.ui.responding import as_edit
from model.wording import translatable

FIELD_LIMIT = 1024
LABELS = {"approve": translatable("Approve"), "reject": translatable("Reject")}


async def next_to_review(interaction: discord.Interaction, server: int) -> dict[str, Any]:
    """Its texts are shown as they were typed, so that a link can't hide its address."""
    locale, view = interaction.locale, discord.ui.View(timeout=None)
    waiting = await asyncio.to_thread(backend_of(interaction).suggestions.waiting, server)
    if not waiting:
        return {"content": say(locale, "No correction is waiting."), "view": view}
    first = waiting[0]
    heading = say(locale, "From <@{user}>. Waiting: {count}", user=first.user, count=len(waiting))
    parts = {
        say(locale, "The original text"): first.source,
        say(locale, "Translation"): first.shown,
        say(locale, "Correction"): first.fixed,
    }
    for verdict in LABELS:
        view.add_item(ReviewButton(verdict, first.id, locale))
    if any(length(plain(text)) > FIELD_LIMIT for text in parts.values()):
        whole = "\n\n".join(f"{name}:\n{text}" for name, text in parts.items())
        return {"content": heading, "view": view, "file": as_file(whole.encode(), "correction.txt")}
    embed = discord.Embed()
    for name, text in parts.items():
        embed.add_field(name=name, value=plain(text), inline=False)
    return {"content": heading, "view": view, "embed": embed}


class ReviewButton(
    discord.ui.DynamicItem[discord.ui.Button[discord.ui.View]],
    template=r"review:(?P<verdict>approve|reject):(?P<correction>\w+)",
):
    def __init__(self, verdict: str, correction_id: str, locale: discord.Locale) -> None:
        custom_id = f"review:{verdict}:{correction_id}"
        super().__init__(discord.ui.Button(label=say(locale, LABELS[verdict]), custom_id=custom_id))
        self.is_approval, self.correction_id = verdict == "approve", correction_id

    @classmethod
    async def from_custom_id(
        cls, interaction: discord.Interaction, item: discord.ui.Item[Any], match: re.Match[str], /
    ) -> Self:
        return cls(match["verdict"], match["correction"], interaction.locale)

    async def callback(self, interaction: discord.Interaction) -> None:
        backend = backend_of(interaction)
        try:
            await interaction.response.defer()
            server, requester = await fixing_requester(interaction)
            waiting = await asyncio.to_thread(backend.suggestions.waiting, server)
            correction = next((own for own in waiting if own.id == self.correction_id), None)
            if correction and self.is_approval:  # unless somebody else has decided it
                await remember(backend, requester, correction)
                await mend_public_reply(interaction.client, correction, interaction.locale)
            await asyncio.to_thread(backend.suggestions.remove, server, self.correction_id)
            await interaction.edit_original_response(
                **as_edit(await next_to_review(interaction, server))
            )
        except Exception as error:  # discord.py has no error handler for these buttons
            await report(interaction, error)
