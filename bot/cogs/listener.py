"""Hears messages, flags, edits and deletions, for automatic and paired channels and for flags."""

import asyncio
import logging
from contextlib import suppress

import discord
from discord.ext import commands, tasks

from bot.access.permissions import Place
from bot.backend import Backend
from bot.channels.catch_up import catch_up
from bot.channels.changes import Change, Changes, Kind, may_pass
from bot.channels.follower import Follower
from model.errors import FanyiError
from model.language import Target

log = logging.getLogger(__name__)

FLAGS = {
    "🇨🇳": Target.SIMPLIFIED,
    "🇹🇼": Target.TRADITIONAL,
    "🇬🇧": Target.ENGLISH,
    "🇺🇸": Target.ENGLISH,
}
RETRY_SECONDS = 10


class ListenerCog(commands.Cog):
    def __init__(self, bot: discord.Client, backend: Backend) -> None:
        self.bot, self.backend = bot, backend
        self.follower = Follower(bot, backend)
        self.changes = Changes(self.follower)

    async def cog_load(self) -> None:
        self.retry.start()

    async def cog_unload(self) -> None:
        self.retry.cancel()

    async def note(self, channel: int, messages: set[int], change: Change) -> None:
        self.backend.admission.hold_shutdown()
        for message_id in messages:
            self.changes.add(channel, message_id, change)
        await self.changes.work_off(channel)

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        if isinstance(message.channel, Place) and message.author != self.bot.user:
            await self.note(message.channel.id, {message.id}, Change(Kind.POSTED, message))

    @commands.Cog.listener()
    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        message = event.message
        # A link's preview arrives as an edit too, but with no time.
        if (
            isinstance(message.channel, Place)
            and message.edited_at
            and message.author != self.bot.user
        ):
            await self.note(event.channel_id, {message.id}, Change(Kind.EDITED, message))

    @commands.Cog.listener()
    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        await self.note(event.channel_id, {event.message_id}, Change(Kind.DELETED))

    @commands.Cog.listener()
    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        await self.note(event.channel_id, event.message_ids, Change(Kind.DELETED))

    @commands.Cog.listener()
    async def on_translation_fixed(self, channel: int, message: int) -> None:
        await self.note(channel, {message}, Change(Kind.UNKNOWN))

    @commands.Cog.listener()
    async def on_raw_reaction_add(self, event: discord.RawReactionActionEvent) -> None:
        target, channel = FLAGS.get(str(event.emoji)), self.bot.get_channel(event.channel_id)
        if target and isinstance(channel, Place) and event.member and not event.member.bot:
            self.backend.admission.hold_shutdown()
            async with self.changes.in_order(channel.id):
                with suppress(FanyiError, discord.NotFound, discord.Forbidden):
                    await self.follower.flag(channel, event.message_id, event.member, target)

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        """Also after a reconnection that Discord could not resume."""
        self.changes.has_gaps = True
        await self.retry()

    @tasks.loop(seconds=RETRY_SECONDS)
    async def retry(self) -> None:
        changes, replies = self.changes, self.backend.replies
        for unsaved in list(replies.unsaved.values()):
            async with changes.in_order(unsaved.channel):
                if unsaved.message in replies.unsaved:
                    await replies.write(replies.unsaved[unsaved.message])
        if changes.has_gaps:
            changes.has_gaps = False
            try:
                await catch_up(changes)
            except Exception as error:
                changes.has_gaps = may_pass(error)
                if not changes.has_gaps:
                    log.exception("Recent messages could not be caught up on")
        await asyncio.gather(*map(changes.work_off, list(changes.waiting)))
