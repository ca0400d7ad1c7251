"""/memory, and Apps → Fix translation on a message. Their answers are always private."""

import asyncio
from contextlib import suppress
from functools import lru_cache
from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands

from bot.access.fixers import fixing_requester
from bot.access.permissions import managed_server
from bot.backend import Backend
from bot.ui.buttons.review import next_to_review
from bot.ui.fix_box import open_fix_box
from bot.ui.job_messages import UPLOAD_MARGIN_BYTES, fit
from bot.ui.listing import page_of, shorten
from bot.ui.options import CHOICE_LENGTH, MAX_CHOICES
from bot.ui.rendering import as_file
from bot.ui.responding import respond, tell, think
from model.errors import FanyiError
from model.files import check_size, decode_text
from model.text.glossary import fold
from model.text.memory.entries import MemoryEntry
from model.wording import translatable
from worker.formats.tables.memory_file import MAX_MEBIBYTES, parse_memory, write_csv, write_tmx
from worker.queues.bulk.file_names import safe_name
from worker.queues.memories import entry_id
from worker.queues.servers import server_key

PAGE_ENTRIES = 10
LISTED_LENGTH = 90  # of each side, so that a page fits a message
NOT_FOUND = translatable("The memory has no such sentence. Fix, under a translation, adds one.")


def line_for(entry: MemoryEntry) -> str:
    return "- " + " → ".join(shorten(side, LISTED_LENGTH) for side in entry)


@app_commands.allowed_installs(guilds=True, users=False)
@app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)
class MemoryCog(commands.GroupCog, name="memory", description="This server's corrected sentences"):
    def __init__(self, backend: Backend, tree: app_commands.CommandTree) -> None:
        self.backend, self.memories = backend, backend.memories
        self.cached = lru_cache(maxsize=2)(self.read)  # autocomplete asks at each key
        self.imports = asyncio.Lock()  # one at a time bounds the memory, and holds the limit
        tree.add_command(
            app_commands.ContextMenu(
                name="Fix translation",
                callback=self.on_menu,
                allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
                allowed_contexts=app_commands.AppCommandContext(
                    guild=True, dm_channel=False, private_channel=False
                ),
            )
        )

    async def on_menu(self, interaction: discord.Interaction, message: discord.Message) -> None:
        await open_fix_box(interaction, message)

    def read(self, server: int, revision: str) -> dict[MemoryEntry, str]:
        """Newest first, each with its text as it is searched."""
        return {entry: fold(" ".join(entry)) for entry in reversed(self.memories.read(server))}

    async def matching(self, interaction: discord.Interaction, typed: str) -> list[MemoryEntry]:
        server, requester = await fixing_requester(interaction)
        entries = await asyncio.to_thread(self.cached, server, requester.server.memory_revision)
        wanted = fold(typed.strip())
        return [entry for entry, text in entries.items() if wanted in text]

    @app_commands.command(name="list", description="Show the sentences, newest first")
    @app_commands.describe(search="Only those with this text", page="Which page to show")
    async def show(
        self,
        interaction: discord.Interaction,
        search: str = "",
        page: app_commands.Range[int, 1] = 1,
    ) -> None:
        await think(interaction)
        if not (entries := await self.matching(interaction, search)):
            raise FanyiError(NOT_FOUND)
        await respond(
            interaction, page_of(entries, line_for, page, PAGE_ENTRIES, interaction.locale)
        )

    @app_commands.command(description="Remove a sentence")
    @app_commands.describe(sentence="Type a part of it, and choose")
    async def remove(self, interaction: discord.Interaction, sentence: str) -> None:
        await think(interaction)
        server, _ = await fixing_requester(interaction)
        if not await asyncio.to_thread(self.memories.remove, server, sentence):
            raise FanyiError(NOT_FOUND)
        await tell(interaction, "The sentence was removed.")

    @remove.autocomplete("sentence")
    async def known_sentences(
        self, interaction: discord.Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        entries: list[MemoryEntry] = []
        with suppress(FanyiError):
            entries = await self.matching(interaction, typed)
        return [
            app_commands.Choice(
                name=" → ".join(entry)[:CHOICE_LENGTH], value=entry_id(entry.source)
            )
            for entry in entries[:MAX_CHOICES]
        ]

    @app_commands.command(name="import", description="Add the sentences of a CSV or TMX file")
    @app_commands.describe(file="A TMX file, or two columns: source and target")
    async def load(self, interaction: discord.Interaction, file: discord.Attachment) -> None:
        await think(interaction)
        (server, _), name = await fixing_requester(interaction), safe_name(file.filename)
        check_size(name, file.size, MAX_MEBIBYTES)
        async with self.imports:
            text = decode_text(await file.read(), name)
            entries = await asyncio.to_thread(parse_memory, text, name)
            size = await asyncio.to_thread(self.memories.add, server, entries)
        await tell(
            interaction,
            "Sentences imported: {count:,}. Sentences in the memory: {size:,}",
            count=len(entries),
            size=size,
        )

    @app_commands.command(description="Get the sentences as a file")
    @app_commands.describe(format="CSV for a spreadsheet, or TMX for a translation tool")
    async def export(
        self, interaction: discord.Interaction, format: Literal["csv", "tmx"] = "csv"
    ) -> None:
        await think(interaction)
        if not (entries := await self.matching(interaction, "")):
            raise FanyiError(NOT_FOUND)
        content = await asyncio.to_thread(
            write_csv if format == "csv" else write_tmx, entries[::-1]
        )
        limit = interaction.filesize_limit - UPLOAD_MARGIN_BYTES
        for name, part in await asyncio.to_thread(fit, f"memory.{format}", content, limit):
            await respond(interaction, file=as_file(part, name))

    @app_commands.command(description="Approve or reject the corrections that members have made")
    async def review(self, interaction: discord.Interaction) -> None:
        await think(interaction)
        server, _ = await fixing_requester(interaction)
        await respond(interaction, **await next_to_review(interaction, server))

    @app_commands.command(description="Name the role whose corrections hold with no review")
    @app_commands.describe(role="Leave it out for only those with Manage Server")
    async def role(
        self, interaction: discord.Interaction, role: discord.Role | None = None
    ) -> None:
        key = server_key(managed_server(interaction))
        await think(interaction)
        await self.backend.admission.requester(interaction)  # refuses a later release's settings
        await asyncio.to_thread(
            self.backend.preferences.change, key, {"fixers": str(role.id) if role else None}
        )
        if role:
            await tell(interaction, "Corrections by {role} now hold at once.", role=role.mention)
        else:
            await tell(
                interaction, "Only corrections by those with Manage Server now hold at once."
            )
