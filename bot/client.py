"""The Discord client."""

import logging

import discord
from discord import app_commands
from discord.ext import commands

from bot.access.admission import Desk
from bot.cogs.bulk import Bulk
from bot.cogs.delivery import Dispatcher
from bot.cogs.forget import Forgetting
from bot.cogs.glossary import Glossary
from bot.cogs.help import About
from bot.cogs.jobs import Jobs
from bot.cogs.listener import Listener
from bot.cogs.model import Retraining
from bot.cogs.settings import Settings
from bot.cogs.translate import Translate
from bot.locale.catalogue import CommandTranslator
from bot.syncing import sync_if_changed
from bot.ui.cancel_button import CancelButton
from bot.ui.errors import report
from bot.ui.reply_buttons import ReplyButton
from worker.queues.bulk.client import JobClient
from worker.queues.chat.client import QueueClient
from worker.queues.retrain import Board

log = logging.getLogger(__name__)

# There is no voice here, so its missing libraries are not worth a warning.
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


class FanyiBot(commands.Bot):
    def __init__(self, queue: QueueClient, jobs: JobClient) -> None:
        reads = jobs.settings.fanyi_read_messages
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(
                guilds=True, guild_messages=reads, guild_reactions=reads, message_content=reads
            ),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=True),
            allowed_contexts=app_commands.AppCommandContext(
                guild=True, dm_channel=True, private_channel=True
            ),
            max_messages=None,
        )
        self.queue, self.jobs, self.desk = queue, jobs, Desk(queue, jobs.settings)
        self.tree.error(report)

    async def setup_hook(self) -> None:
        desk, jobs, dispatcher = self.desk, self.jobs, Dispatcher(self, self.jobs)
        for cog in (
            Translate(desk, self.tree),
            dispatcher,
            Bulk(desk, jobs, dispatcher),
            Jobs(jobs),
            Glossary(desk),
            Settings(desk),
            About(desk),
            Forgetting(self, desk.records, jobs),
            Retraining(Board(self.queue.url)),
        ):
            await self.add_cog(cog)
        if self.intents.message_content:
            await self.add_cog(Listener(self, desk))
        self.add_dynamic_items(CancelButton, ReplyButton)
        await self.tree.set_translator(CommandTranslator())
        await sync_if_changed(self.tree, self.queue.redis)

    async def on_message(self, message: discord.Message, /) -> None:
        """There are no prefix commands, and discord.py would log the text of an unknown one."""

    async def on_ready(self) -> None:
        log.info("Connected to Discord as %s", self.user)
