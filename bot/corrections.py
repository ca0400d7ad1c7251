"""Checks a correction, puts it into the server's memory, and mends what showed the mistake."""

import asyncio
from contextlib import suppress
from dataclasses import replace

import discord

from bot.access.requester import Requester
from bot.backend import Backend
from bot.storage.suggestions import Correction
from bot.ui.buttons.actions import Buttons
from bot.ui.rendering import Rendered
from bot.ui.showing import as_replacement
from model.errors import FanyiError
from model.text.memory.entries import MemoryEntry, in_sentences
from model.text.script import LETTER
from worker.queues.connection import OutageError


def check_correction(correction: Correction) -> None:
    entry = MemoryEntry(correction.source, correction.fixed)
    if not LETTER.search(entry.source) or not entry.target:
        raise FanyiError("Both the original and its translation are needed.")
    if correction.fixed == correction.shown.strip():
        raise FanyiError("The translation is as it was, so there is nothing to remember.")
    if lost := entry.lost("link", "token", "opening", "closing"):
        raise FanyiError("The correction lacks {lost}, which the original has.", lost=lost[0][:200])
    if not entry.keeps_markup:
        raise FanyiError("The correction would uncover a spoiler; keep its || marks.")


def changed_sentences(correction: Correction) -> list[MemoryEntry]:
    """What was left as the model wrote it is nobody's correction."""
    before = in_sentences(MemoryEntry(correction.source, correction.shown))
    after = in_sentences(MemoryEntry(correction.source, correction.fixed))
    return [entry for entry in after if entry not in before] or after


async def remember(backend: Backend, requester: Requester, correction: Correction) -> None:
    assert requester.server_id
    entries = await asyncio.to_thread(changed_sentences, correction)
    await asyncio.to_thread(backend.memories.add, requester.server_id, entries)
    whole = MemoryEntry(correction.source, correction.fixed)
    if entries == [whole]:
        return
    # An older entry for a whole line may stand before these, and the fix must hold all the same.
    with suppress(OutageError):
        knowing = replace(requester, server=replace(requester.server, memory_revision="new"))
        again = await backend.translate(knowing, correction.source, correction.target)
        if again.text.split() == correction.fixed.split():
            return
    await asyncio.to_thread(backend.memories.add, requester.server_id, [whole])


async def mend_public_reply(
    client: discord.Client, correction: Correction, locale: discord.Locale
) -> None:
    """One that follows a message is translated anew, since that may have been edited since."""
    if correction.followed:
        client.dispatch("translation_fixed", *correction.followed)
    elif correction.reply:
        channel, reply = correction.reply
        shown, buttons = Rendered(correction.fixed), Buttons(correction.target, "", can_fix=True)
        with suppress(discord.NotFound, discord.Forbidden):
            message = client.get_partial_messageable(channel).get_partial_message(reply)
            await message.edit(**as_replacement(shown, buttons, locale))
