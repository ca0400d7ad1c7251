"""The Discord client."""

import asyncio
import logging
from typing import Any

import discord
from discord.ext import commands

from bot.errors import report
from bot.translate import Translate
from worker.client import QueueClient

log = logging.getLogger(__name__)

# There is no voice here, so its missing libraries are not worth a warning.
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


class FanyiBot(commands.Bot):
    def __init__(self, queue: QueueClient) -> None:
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self.queue = queue
        self.answering: set[asyncio.Task[Any]] = set()
        self.tree.error(report)

    async def setup_hook(self) -> None:
        await self.add_cog(Translate(self.queue, self.answering))
        await self.tree.sync()

    async def on_ready(self) -> None:
        log.info("Connected to Discord as %s", self.user)
