"""/bulk."""

import asyncio
from dataclasses import replace
from pathlib import PurePosixPath

import discord
from discord import app_commands
from discord.ext import commands

from bot.access.requester import Requester
from bot.backend import Backend
from bot.cogs.delivery import DeliveryCog, Watch
from bot.ui.cancel_button import CancelButton
from bot.ui.job_messages import progress_text
from bot.ui.options import TARGET_CHOICES
from model.files import check_size
from model.language import Target
from model.text.glossary import Term
from worker.formats.context import Options
from worker.formats.document import safe_name
from worker.queues.bulk.client import JobClient
from worker.tasks.bulk.plan import Plan, plan_job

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
        self.reading = asyncio.Semaphore(2)  # bounds the memory of files being parsed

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
            to=Target(to) if to else None, column=column, bilingual=bilingual, encoding=encoding
        )
        async with self.reading:
            content, terms = await file.read(), await self.backend.glossary(requester)
            plan = await asyncio.to_thread(self.plan, requester, name, content, options, terms)

        job_id = plan.record.id
        self.delivery.watches[job_id] = watch = Watch(interaction)
        try:
            await asyncio.to_thread(self.jobs.submit, plan)
            text = progress_text(await asyncio.to_thread(self.jobs.get, owner, job_id))
            view = discord.ui.View(timeout=None).add_item(CancelButton(job_id, requester.locale))
            await interaction.edit_original_response(content=text, view=view)
            watch.shown = text
        except BaseException:
            del self.delivery.watches[job_id]  # if it was queued, it comes by DM
            raise

    def plan(
        self,
        requester: Requester,
        name: str,
        content: bytes,
        options: Options,
        terms: tuple[Term, ...],
    ) -> Plan:
        plan = plan_job(str(requester.user_id), name, content, options, terms, self.jobs.settings)
        if not options.to and plan.record.target not in (Target.ENGLISH, requester.script):
            options = options.model_copy(update={"to": requester.script})
            return self.plan(requester, name, content, options, terms)
        return replace(
            plan, record=plan.record.model_copy(update={"locale": requester.locale.value})
        )
