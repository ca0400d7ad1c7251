"""/glossary. Its answers are always private."""

import asyncio
from contextlib import suppress

import discord
from discord import app_commands
from discord.ext import commands

from bot.access.permissions import managed_server
from bot.backend import Backend
from bot.ui.listing import page_of, shorten
from bot.ui.options import CHOICE_LENGTH, MAX_CHOICES
from bot.ui.rendering import as_file
from bot.ui.responding import respond, tell, think
from model.errors import FanyiError
from model.files import check_size, decode_text
from model.text.glossary import MAX_TERM_LENGTH, Term, fold
from model.wording import joined, phrase
from worker.formats.tables.glossary_file import MAX_MEBIBYTES, parse_glossary, write_glossary
from worker.queues.bulk.file_names import safe_name

PAGE_TERMS = 20
LISTED_LENGTH = 45  # of each side, once escaped, so that a page fits a message

Words = app_commands.Range[str, 1, MAX_TERM_LENGTH]


def line_for(term: Term) -> str:
    arrow = "→" if term.one_way else "⇄"
    source, target = (shorten(side or term.source, LISTED_LENGTH) for side in term[:2])
    return f"- {source} {arrow} {target}"


@app_commands.allowed_installs(guilds=True, users=False)
@app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)
@app_commands.default_permissions(manage_guild=True)
class GlossaryCog(commands.GroupCog, name="glossary", description="This server's own terms"):
    def __init__(self, backend: Backend) -> None:
        self.backend, self.glossaries = backend, backend.glossaries

    async def begin(self, interaction: discord.Interaction) -> int:
        server = managed_server(interaction)
        await think(interaction)
        return server

    async def terms(self, interaction: discord.Interaction) -> tuple[Term, ...]:
        await self.begin(interaction)
        if terms := await self.backend.glossary(
            await self.backend.admission.requester(interaction)
        ):
            return terms
        raise FanyiError("The glossary is empty; use /glossary add.")

    @app_commands.command(description="Add a term, or change its translation")
    @app_commands.describe(
        term="A word or a name, in either language",
        translation="Leave it out to keep the term as it is written",
        one_way="Don't turn the translation back into the term",
    )
    async def add(
        self,
        interaction: discord.Interaction,
        term: Words,
        translation: Words | None = None,
        one_way: bool = False,
    ) -> None:
        server = await self.begin(interaction)
        added = Term(" ".join(term.split()), " ".join((translation or "").split()), one_way)
        if not added.source:
            raise FanyiError("The term is blank.")
        size = await asyncio.to_thread(self.glossaries.add_terms, server, [added])
        saved = phrase("Saved. Terms in the glossary: {size:,}", size=size)
        await tell(interaction, joined([saved, line_for(added)]))

    @app_commands.command(description="Remove a term")
    @app_commands.describe(term="The term to remove")
    async def remove(self, interaction: discord.Interaction, term: Words) -> None:
        server = await self.begin(interaction)
        if not await asyncio.to_thread(self.glossaries.remove_term, server, " ".join(term.split())):
            raise FanyiError("The glossary has no term “{term}”.", term=term)
        await tell(interaction, "The term was removed.")

    @remove.autocomplete("term")
    @add.autocomplete("term")
    async def known_terms(
        self, interaction: discord.Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        terms: tuple[Term, ...] = ()
        with suppress(FanyiError):
            managed_server(interaction)
            terms = await self.backend.glossary(await self.backend.admission.requester(interaction))
        wanted = fold(typed.strip())
        found = [term for term in terms if wanted in fold(f"{term.source} {term.target}")]
        return [
            app_commands.Choice(
                name=" → ".join(filter(None, term[:2]))[:CHOICE_LENGTH], value=term.source
            )
            for term in found[:MAX_CHOICES]
        ]

    @app_commands.command(name="list", description="Show the terms")
    @app_commands.describe(page="Which page to show")
    async def show(
        self, interaction: discord.Interaction, page: app_commands.Range[int, 1] = 1
    ) -> None:
        terms = await self.terms(interaction)
        await respond(interaction, page_of(terms, line_for, page, PAGE_TERMS, interaction.locale))

    @app_commands.command(name="import", description="Add the terms of a CSV file")
    @app_commands.describe(file="Two columns: source and target")
    async def load(self, interaction: discord.Interaction, file: discord.Attachment) -> None:
        server, name = await self.begin(interaction), safe_name(file.filename)
        check_size(name, file.size, MAX_MEBIBYTES)
        terms = await asyncio.to_thread(parse_glossary, decode_text(await file.read(), name), name)
        size = await asyncio.to_thread(self.glossaries.add_terms, server, terms)
        await tell(
            interaction,
            "Terms imported: {count:,}. Terms in the glossary: {size:,}",
            count=len(terms),
            size=size,
        )

    @app_commands.command(description="Get the terms as a CSV file")
    async def export(self, interaction: discord.Interaction) -> None:
        file = as_file(write_glossary(await self.terms(interaction)), "glossary.csv")
        await respond(interaction, file=file)
