"""/bulk."""

import asyncio
from pathlib import PurePosixPath

import discord
from discord import app_commands
from discord.ext import commands

from bot.backend import Backend
from bot.cogs.delivery import DeliveryCog
from bot.ui.cancel_button import CancelButton
from bot.ui.job_messages import progress_text
from bot.ui.options import TARGET_CHOICES
from model.files import check_size
from model.language import Target
from worker.queues.bulk.client import JobClient
from worker.queues.bulk.file_names import safe_name
from worker.queues.bulk.job import new_record
from worker.queues.bulk.options import Options

ENCODINGS = {
    "UTF-8": "UTF-8",
    "GB18030": "GB18030, GBK or GB2312 (Simplified Chinese)",
    "CP950": "Big5 (Traditional Chinese)",
    "UTF-16": "UTF-16 (Excel's “Unicode text”)",
    "Windows-1252": "Windows-1252 (Western)",
}


def name_as_saved(file: discord.Attachment) -> str:
    """Discord strips Chinese and spaces from `filename`, and keeps the real name as the title."""
    suffix = PurePosixPath(f"_{file.filename}").suffix
    return safe_name(file.title.removesuffix(suffix) + suffix if file.title else file.filename)


class BulkCog(commands.Cog):
    def __init__(self, backend: Backend, jobs: JobClient, delivery: DeliveryCog) -> None:
        self.backend, self.jobs, self.delivery = backend, jobs, delivery
        self.downloads = asyncio.Semaphore(4)  # bounds the memory of files on their way to Redis

    @app_commands.command(description="Translate a file: txt, md, srt, vtt, csv, tsv, json or po")
    @app_commands.describe(
        file="The file. You get it back with only its text changed",
        to="The language you want. By default, the one that the file is not in",
        column="For a table, the name or number of the column to translate",
        bilingual="For subtitles, keep the original under each translation",
        encoding="How the file was saved, if not as UTF-8",
        public="Show the progress and the result to everyone here",
    )
    @app_commands.choices(
        to=TARGET_CHOICES,
        encoding=[app_commands.Choice(name=name, value=code) for code, name in ENCODINGS.items()],
    )
    async def bulk(
        self,
        interaction: discord.Interaction,
        file: discord.Attachment,
        to: str | None = None,
        column: app_commands.Range[str, 1, 200] | None = None,
        bilingual: bool = False,
        encoding: str = "UTF-8",
        public: bool = False,
    ) -> None:
        owner, name, settings = str(interaction.user.id), name_as_saved(file), self.jobs.settings
        check_size(name, file.size, settings.fanyi_file_mib)
        requester = await self.backend.admission.admit(interaction)
        await interaction.response.defer(ephemeral=not public, thinking=True)
        await asyncio.to_thread(self.jobs.check_room, owner, file.size)
        options = Options(
            to=Target(to) if to else None,
            script=requester.script,
            column=column,
            bilingual=bilingual,
            encoding=encoding,
        )
        record = new_record(owner, name, options, settings, requester.locale.value)
        with self.delivery.watching(record.id, interaction) as watch:
            async with self.downloads:
                content, terms = await file.read(), await self.backend.glossary(requester)
                await asyncio.to_thread(self.jobs.submit, record, content, terms)
            text = progress_text(await asyncio.to_thread(self.jobs.get, owner, record.id))
            view = discord.ui.View(timeout=None).add_item(CancelButton(record.id, requester.locale))
            await interaction.edit_original_response(content=text, view=view)
            watch.shown = text
