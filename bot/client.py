"""The Discord client."""

import logging

import discord
from discord import app_commands
from discord.ext import commands

from bot.backend import Backend
from bot.cogs.bulk import BulkCog
from bot.cogs.delivery import DeliveryCog
from bot.cogs.forget import ForgetCog
from bot.cogs.glossary import GlossaryCog
from bot.cogs.help import HelpCog
from bot.cogs.jobs import JobsCog
from bot.cogs.listener import ListenerCog
from bot.cogs.model import ModelCog
from bot.cogs.settings import SettingsCog
from bot.cogs.status import StatusCog
from bot.cogs.translate import TranslateCog
from bot.locale.catalogue import CommandTranslator
from bot.syncing import sync_if_changed
from bot.ui.cancel_button import CancelButton
from bot.ui.errors import report
from bot.ui.reply_buttons import ReplyButton
from worker.queues.bulk.client import JobClient
from worker.queues.chat.client import ChatClient
from worker.queues.retrain import RetrainClient

log = logging.getLogger(__name__)

# There is no voice here, so its missing libraries are not worth a warning.
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


class FanyiBot(commands.Bot):
    def __init__(self, queue: ChatClient, jobs: JobClient) -> None:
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
        self.queue, self.jobs, self.backend = queue, jobs, Backend(queue, jobs)
        self.tree.error(report)

    async def setup_hook(self) -> None:
        backend, jobs, delivery = self.backend, self.jobs, DeliveryCog(self, self.jobs)
        for cog in (
            TranslateCog(backend, self.tree),
            delivery,
            BulkCog(backend, jobs, delivery),
            JobsCog(jobs),
            GlossaryCog(backend),
            SettingsCog(backend),
            HelpCog(),
            StatusCog(backend),
            ForgetCog(self, backend),
            ModelCog(RetrainClient(self.queue.url)),
        ):
            await self.add_cog(cog)
        if self.intents.message_content:
            await self.add_cog(ListenerCog(self, backend))
        self.add_dynamic_items(CancelButton, ReplyButton)
        await self.tree.set_translator(CommandTranslator())
        await sync_if_changed(self.tree, self.queue.redis)

    async def on_message(self, message: discord.Message, /) -> None:
        """There are no prefix commands, and discord.py would log the text of an unknown one."""

    async def on_ready(self) -> None:
        log.info("Connected to Discord as %s", self.user)
