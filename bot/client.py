"""The Discord client."""

import asyncio
import logging
from typing import Any

import discord
from discord.ext import commands

from bot.bulk import Bulk
from bot.cancel_button import CancelButton
from bot.dispatcher import Dispatcher
from bot.errors import report
from bot.jobs import Jobs
from bot.translate import Translate
from worker.client import QueueClient
from worker.jobs.client import JobClient

log = logging.getLogger(__name__)

# There is no voice here, so its missing libraries are not worth a warning.
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


class FanyiBot(commands.Bot):
    def __init__(self, queue: QueueClient, jobs: JobClient) -> None:
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self.queue, self.jobs = queue, jobs
        self.answering: set[asyncio.Task[Any]] = set()
        self.tree.error(report)

    async def setup_hook(self) -> None:
        await self.add_cog(Translate(self.queue, self.answering))
        dispatcher = Dispatcher(self, self.jobs)
        for cog in (dispatcher, Bulk(self.jobs, dispatcher, self.answering), Jobs(self.jobs)):
            await self.add_cog(cog)
        self.add_dynamic_items(CancelButton)
        await self.tree.sync()

    async def on_ready(self) -> None:
        log.info("Connected to Discord as %s", self.user)
