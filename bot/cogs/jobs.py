"""/jobs. Its answers are always private."""

import asyncio
from contextlib import suppress

import discord
from discord import app_commands
from discord.ext import commands

from bot.locale.catalogue import say
from bot.ui.job_messages import CANCELLED, outcome, title
from bot.ui.options import CHOICE_LENGTH, MAX_CHOICES
from bot.ui.rendering import MESSAGE_LIMIT, length
from bot.ui.responding import respond, tell, think
from model.errors import FanyiError
from model.wording import translatable, verbatim
from worker.queues.bulk.client import JobClient
from worker.queues.bulk.job import Job
from worker.queues.connection import OutageError

DELETED = translatable("The job and its file were deleted.")


def listing(jobs: list[Job], locale: discord.Locale) -> str:
    lines: list[str] = []
    room = MESSAGE_LIMIT - 100
    for job in jobs:
        line = f"- {say(locale, title(job))}: {say(locale, job.status)}"
        if (room := room - length(line) - 1) < 0:
            older = len(jobs) - len(lines)
            lines.append(
                say(locale, "…and {older} older; type a name in `fetch` to find one.", older=older)
            )
            break
        lines.append(line)
    return "\n".join(lines) or say(locale, "You have no jobs. Start one with `/bulk`.")


class JobsCog(commands.Cog):
    def __init__(self, client: JobClient) -> None:
        self.client = client

    @app_commands.command(description="List your file jobs, or fetch, cancel or delete one")
    @app_commands.describe(
        fetch="Send me this job's file",
        cancel="Stop this unfinished job",
        delete="Delete this job and its file now",
    )
    async def jobs(
        self,
        interaction: discord.Interaction,
        fetch: str | None = None,
        cancel: str | None = None,
        delete: str | None = None,
    ) -> None:
        if sum(map(bool, (fetch, cancel, delete))) > 1:
            raise FanyiError("Choose one of fetch, cancel and delete.")
        await think(interaction)
        owner, client = str(interaction.user.id), self.client
        if fetch:
            job = await asyncio.to_thread(client.get, owner, fetch)
            for part in await asyncio.to_thread(outcome, job, client, interaction.filesize_limit):
                await respond(interaction, part.text, files=part.files)
            return
        if job_id := cancel or delete:
            await asyncio.to_thread(client.remove, owner, job_id, even_if_ended=bool(delete))
            await tell(interaction, DELETED if delete else CANCELLED)
            return
        jobs = await asyncio.to_thread(client.owned_by, owner)
        await tell(interaction, verbatim(listing(jobs, interaction.locale)))

    @jobs.autocomplete("fetch")
    @jobs.autocomplete("cancel")
    @jobs.autocomplete("delete")
    async def own_jobs(
        self, interaction: discord.Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        choices = []
        with suppress(OutageError):
            for job in await asyncio.to_thread(self.client.owned_by, str(interaction.user.id)):
                label = f"{job.record.id} {job.state}: {job.record.name}"
                if typed.casefold() in label.casefold():
                    choices.append(
                        app_commands.Choice(name=label[:CHOICE_LENGTH], value=job.record.id)
                    )
        return choices[:MAX_CHOICES]
