"""The checks that every request passes, from a command, a button or a channel."""

import asyncio
from typing import Any

import discord

from bot.access.rate_limits import RateLimits
from bot.access.requester import Requester
from bot.storage.preferences import PreferenceStore
from bot.ui.rendering import channel_list
from model.errors import FanyiError


class ChannelError(FanyiError):
    """Its sentence holds channel mentions, and nothing that a user wrote."""


class Admission:
    def __init__(self, preferences: PreferenceStore, rate_limits: RateLimits) -> None:
        self.preferences, self.rate_limits = preferences, rate_limits
        self.answering: set[asyncio.Task[Any]] = set()

    def hold_shutdown(self) -> None:
        """Delays shutdown until the calling task ends, so that nobody is left at "thinking…"."""
        if task := asyncio.current_task():
            self.answering.add(task)
            task.add_done_callback(self.answering.discard)

    async def look_up(
        self, user: int, server: int | None, channel: Any, locale: discord.Locale
    ) -> Requester:
        channels = {getattr(channel, name, 0) for name in ("id", "parent_id")} - {0}
        chosen = await asyncio.to_thread(self.preferences.read, server, user)
        return Requester(user, server, frozenset(channels), locale, *chosen)

    async def requester(self, interaction: discord.Interaction) -> Requester:
        user, server = interaction.user.id, interaction.guild_id
        return await self.look_up(user, server, interaction.channel, interaction.locale)

    def check(self, requester: Requester, characters: int) -> None:
        """Refuses a channel that is not allowed, and charges the rate limits."""
        if not requester.is_allowed:
            allowed = channel_list(requester.server.allowed)
            raise ChannelError("In this server, Fanyi works in {allowed}.", allowed=allowed)
        self.rate_limits.charge(requester.user_id, requester.server_id, characters)

    async def admit(self, interaction: discord.Interaction, characters: int = 0) -> Requester:
        """Call it before deferring, so that a refusal is private."""
        self.hold_shutdown()
        requester = await self.requester(interaction)
        self.check(requester, characters)
        return requester
