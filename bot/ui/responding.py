"""Answers an interaction in the way that its state calls for."""

from typing import Any

import discord

from bot.locale.catalogue import say
from model.wording import Phrase

THINKING = "thinking"  # in an interaction's extras: whether its unfilled answer is private


async def think(interaction: discord.Interaction, private: bool = True) -> None:
    await interaction.response.defer(ephemeral=private, thinking=True)
    interaction.extras[THINKING] = private


def as_edit(message: dict[str, Any]) -> dict[str, Any]:
    """Turns the arguments of `send` into those of an edit that leaves nothing of the old."""
    rest = {name: value for name, value in message.items() if name not in ("file", "files")}
    files = [message["file"]] if "file" in message else message.get("files", [])
    return {"embed": None, **rest, "attachments": files}


async def respond(
    interaction: discord.Interaction, content: str | None = None, private: bool = True, **more: Any
) -> int | None:
    """Returns the message's id, unless it is the first response, for which Discord gives none."""
    if not interaction.response.is_done():
        await interaction.response.send_message(content, ephemeral=private, **more)
        return None
    is_private = interaction.extras.get(THINKING)
    if is_private is private:
        message = await interaction.edit_original_response(content=content, **as_edit(more))
        del interaction.extras[THINKING]
        return message.id
    if is_private is not None:
        # Until "thinking…" is filled, a follow-up would take its place, and be as public.
        await interaction.edit_original_response(content="…")
        del interaction.extras[THINKING]
    sent = await interaction.followup.send(content or "", ephemeral=private, wait=True, **more)
    if is_private is not None:
        await interaction.delete_original_response()
    return int(sent.id)


async def tell(
    interaction: discord.Interaction, message: str | Phrase, /, **arguments: object
) -> None:
    """Answers privately, in the user's language."""
    await respond(interaction, say(interaction.locale, message, **arguments))
