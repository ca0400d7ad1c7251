"""/bulk."""

import asyncio
from pathlib import PurePosixPath

import discord
from discord import app_commands
from discord.ext import commands

from bot.access.posting import Poster
from bot.backend import Backend
from bot.cogs.delivery import DeliveryCog
from bot.ui.buttons.cancel import CancelButton
from bot.ui.job_messages import progress_text
from bot.ui.options import TARGET_CHOICES
from bot.ui.responding import respond, think
from model.errors import FanyiError
from model.files import check_size
from model.language import Target
from worker.queues.bulk.client import JobClient
from worker.queues.bulk.file_names import safe_name
from worker.queues.bulk.job import Inputs, new_record
from worker.queues.bulk.options import Options, split_patterns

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

    @app_commands.command(
        description="Translate a document, subtitles, a table, a locale file or a zip"
    )
    @app_commands.describe(
        file="The file. You get it back with only its text changed",
        to="The language you want. By default, the one that the file is not in",
        column="For a table, the names or numbers of the columns, between semicolons",
        keys="Translate only these keys, between commas: menu.*, title",
        skip_keys="Leave these keys as they are",
        previous="An earlier translation. What it has is kept",
        previous_source="What the earlier translation was made from",
        review="Also list the doubtful segments, to correct and import as a memory",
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
        keys: app_commands.Range[str, 1, 500] = "",
        skip_keys: app_commands.Range[str, 1, 500] = "",
        previous: discord.Attachment | None = None,
        previous_source: discord.Attachment | None = None,
        review: bool = False,
        bilingual: bool = False,
        encoding: str = "UTF-8",
        public: bool = False,
    ) -> None:
        owner, name, settings = str(interaction.user.id), name_as_saved(file), self.jobs.settings
        for given in filter(None, (file, previous, previous_source)):
            check_size(name_as_saved(given), given.size, settings.fanyi_file_mib)
        if previous_source and not previous:
            raise FanyiError("The previous source goes with an earlier translation.")
        requester = await self.backend.admission.admit(interaction)
        if public:
            await self.backend.posting.check(
                Poster.of(interaction), name, ["attach_files"], is_new=True
            )
        await think(interaction, private=not public)
        await asyncio.to_thread(self.jobs.check_room, owner, file.size)
        options = Options(
            to=Target(to) if to else None,
            script=requester.script,
            columns=tuple(filter(str.strip, (column or "").split(";"))),
            keys=split_patterns([keys]),
            skip_keys=split_patterns([skip_keys]),
            review=review,
            bilingual=bilingual,
            encoding=encoding,
        )
        record = new_record(
            owner, name, options, settings, requester.locale.value, requester.memory
        )
        with self.delivery.watching(record.id, interaction) as watch:
            async with self.downloads:
                earlier = [await own.read() if own else None for own in (previous, previous_source)]
                inputs = Inputs(
                    await file.read(), await self.backend.glossary(requester), (), *earlier
                )
                await asyncio.to_thread(self.jobs.submit, record, inputs)
            text = progress_text(await asyncio.to_thread(self.jobs.get, owner, record.id))
            view = discord.ui.View(timeout=None).add_item(CancelButton(record.id, requester.locale))
            await respond(interaction, text, not public, view=view)
            watch.shown = text
