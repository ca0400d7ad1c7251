"""/forget, and the end of a server's data after the bot has left it."""

import asyncio
from contextlib import suppress

import discord
from discord import app_commands
from discord.ext import commands, tasks

from bot.backend import Backend
from bot.storage.expiry import keep_only
from bot.ui.responding import tell, think
from model.errors import FanyiError


class ForgetCog(commands.Cog):
    def __init__(self, bot: discord.Client, backend: Backend) -> None:
        self.bot, self.backend = bot, backend

    async def cog_load(self) -> None:
        self.hourly.start()

    async def cog_unload(self) -> None:
        self.hourly.cancel()

    @app_commands.command(description="Delete your settings, and all your jobs and their files")
    async def forget(self, interaction: discord.Interaction) -> None:
        await think(interaction)
        await asyncio.to_thread(self.erase, interaction.user.id)
        self.backend.originals.sweep(interaction.user.id)
        await tell(interaction, "Your settings, jobs, files and waiting corrections are deleted.")

    def erase(self, user: int) -> None:
        self.backend.preferences.forget_user(user)
        self.backend.jobs.remove_all(str(user))
        self.backend.suggestions.sweep(user)

    @tasks.loop(hours=1)
    async def hourly(self) -> None:
        self.backend.originals.sweep()
        with suppress(FanyiError):
            await asyncio.to_thread(self.backend.suggestions.sweep)
            await asyncio.to_thread(self.backend.replies.sweep)
        await self.review()  # for a change that came while Redis was down

    @commands.Cog.listener("on_ready")
    @commands.Cog.listener("on_guild_join")
    @commands.Cog.listener("on_guild_remove")
    async def review(self, *_: discord.Guild) -> None:
        if self.bot.is_ready():  # until then, its list of servers is not whole
            servers = {server.id for server in self.bot.guilds}
            with suppress(FanyiError):
                await asyncio.to_thread(keep_only, servers, self.backend.glossaries)
