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
from bot.cogs.memory import MemoryCog
from bot.cogs.model import ModelCog
from bot.cogs.settings import SettingsCog
from bot.cogs.status import StatusCog
from bot.cogs.translate import TranslateCog
from bot.gateway import guarding_logins
from bot.locale.catalogue import CommandTranslator
from bot.syncing import sync_if_changed
from bot.token import account_link
from bot.ui.buttons.cancel import CancelButton
from bot.ui.buttons.reply import ReplyButton
from bot.ui.buttons.review import ReviewButton
from bot.ui.errors import report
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
                guilds=True,
                auto_moderation_configuration=True,
                guild_messages=reads,
                guild_reactions=reads,
                message_content=reads,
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
        self.is_connected = False

    async def setup_hook(self) -> None:
        backend, jobs, delivery = self.backend, self.jobs, DeliveryCog(self, self.jobs)
        for cog in (
            TranslateCog(backend, self.tree),
            delivery,
            BulkCog(backend, jobs, delivery),
            JobsCog(jobs),
            GlossaryCog(backend),
            MemoryCog(backend, self.tree),
            SettingsCog(backend),
            HelpCog(),
            StatusCog(backend),
            ForgetCog(self, backend),
            ModelCog(RetrainClient(self.queue.url)),
        ):
            await self.add_cog(cog)
        if self.intents.message_content:
            await self.add_cog(ListenerCog(self, backend))
        self.add_dynamic_items(CancelButton, ReplyButton, ReviewButton)
        await self.tree.set_translator(CommandTranslator())
        self.offer_what_is_supported()
        await sync_if_changed(self.tree, self.queue.redis)

    def offer_what_is_supported(self) -> None:
        """Discord refuses all the commands if one offers an install that the application lacks."""
        application = self.application
        assert application
        if application.guild_integration_config and not application.user_integration_config:
            self.tree.allowed_installs.user = self.tree.allowed_contexts.private_channel = False
            log.info("To use it in DMs too, tick User Install under Installation, and restart it")
        else:
            log.info("To add it to your own account, open %s", account_link(application.id))

    async def connect(self, *, reconnect: bool = True) -> None:
        assert self.application
        async with guarding_logins(
            self.application, self.intents, self.http.token or "", self.queue.redis
        ):
            await super().connect(reconnect=reconnect)

    @property
    def is_healthy(self) -> bool:
        """discord.py stays "ready" for as long as it is trying to reconnect."""
        return self.is_connected and self.is_ready() and not self.is_closed()

    async def on_disconnect(self) -> None:
        self.is_connected = False

    async def on_resumed(self) -> None:
        self.is_connected = True

    async def on_automod_rule_update(self, rule: discord.AutoModRule) -> None:
        self.backend.posting.automod.forget(rule.guild.id)

    on_automod_rule_create = on_automod_rule_delete = on_automod_rule_update

    async def on_message(self, message: discord.Message, /) -> None:
        """There are no prefix commands, and discord.py would log the text of an unknown one."""

    async def on_ready(self) -> None:
        self.is_connected = True
        log.info("Connected to Discord as %s", self.user)
