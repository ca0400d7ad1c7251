"""Shows and delivers jobs. It works from the ledger, so a restart loses none."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import discord
from discord.ext import commands, tasks

from bot.locale.catalogue import say
from bot.ui.job_messages import CANCELLED, DEFAULT_UPLOAD_BYTES, outcome, progress_text, titled
from model.wording import phrase
from worker.queues.bulk.client import JobClient
from worker.queues.bulk.job import Job
from worker.queues.connection import OutageError

log = logging.getLogger(__name__)

TICK_SECONDS = 3
LAST_EDIT_SECONDS = 14 * 60  # an interaction's token lasts 15 minutes


@dataclass
class Watch:
    """Kept in memory only: an interaction's token is a credential."""

    interaction: discord.Interaction
    shown: str | None = None  # None while /bulk is still writing its first answer


class DeliveryCog(commands.Cog):
    def __init__(self, bot: discord.Client, jobs: JobClient) -> None:
        self.bot, self.jobs = bot, jobs
        self.watches: dict[str, Watch] = {}

    async def cog_load(self) -> None:
        self.tick.start()

    async def cog_unload(self) -> None:
        self.tick.cancel()

    @contextmanager
    def watching(self, job_id: str, interaction: discord.Interaction) -> Iterator[Watch]:
        """If the block fails after the job was queued, its result comes by DM."""
        self.watches[job_id] = watch = Watch(interaction)
        try:
            yield watch
        except BaseException:
            del self.watches[job_id]
            raise

    @tasks.loop(seconds=TICK_SECONDS)
    async def tick(self) -> None:
        with suppress(OutageError):
            ended = await asyncio.to_thread(self.jobs.unannounced)
            for job_id in dict.fromkeys([*ended, *self.watches]):
                try:
                    await self.tend(job_id)
                except OutageError:
                    raise
                except Exception:  # it is tried again, and must not hold up the others
                    log.exception("Job %s could not be shown or delivered", job_id)

    async def tend(self, job_id: str) -> None:
        watch = self.watches.get(job_id)
        if watch and watch.shown is None:
            return
        job = await asyncio.to_thread(self.jobs.find, job_id)
        if job and not job.has_ended:
            if watch:
                await self.show_progress(job, watch)
            return
        if job and not (watch and await self.answer(job, watch.interaction)):
            await self.send_privately(job)
        elif job and job.was_refused:  # its owner has the reason, and there is nothing to fetch
            await asyncio.to_thread(self.jobs.remove, job.record.owner, job_id, even_if_ended=True)
        elif watch and not job:
            with suppress(discord.HTTPException):
                await watch.interaction.edit_original_response(
                    content=say(watch.interaction.locale, CANCELLED), view=None
                )
        self.watches.pop(job_id, None)
        await asyncio.to_thread(self.jobs.mark_announced, job_id)

    async def show_progress(self, job: Job, watch: Watch) -> None:
        text = progress_text(job)
        age = discord.utils.utcnow() - watch.interaction.created_at
        if age.total_seconds() > LAST_EDIT_SECONDS:
            text = titled(
                job, phrase("This takes a while, so the result will come by DM. See `/jobs`.")
            )
            del self.watches[job.record.id]
        try:
            if text != watch.shown:
                await watch.interaction.edit_original_response(content=text)
                watch.shown = text
        except discord.NotFound:  # the message was deleted
            self.watches.pop(job.record.id, None)

    async def answer(self, job: Job, interaction: discord.Interaction) -> bool:
        """Puts the result in place of the progress. False if Discord no longer allows that."""
        first, *rest = await asyncio.to_thread(outcome, job, self.jobs, interaction.filesize_limit)
        try:
            message = await interaction.edit_original_response(
                content=first.text, attachments=first.files, view=None
            )
            for part in rest:
                await interaction.followup.send(
                    part.text, files=part.files, ephemeral=message.flags.ephemeral
                )
        except discord.HTTPException:
            return False
        return True

    async def send_privately(self, job: Job) -> None:
        parts = await asyncio.to_thread(outcome, job, self.jobs, DEFAULT_UPLOAD_BYTES)
        try:
            channel = await self.bot.create_dm(discord.Object(int(job.record.owner)))
            for part in parts:
                await channel.send(part.text, files=part.files)
        except discord.HTTPException as error:
            if error.status >= 500 or error.status == 429:
                raise
            log.info("Job %s can't be sent by DM (%s); /jobs has it", job.record.id, error.code)
