"""Finds what happened to recent messages while the bot was away."""

import asyncio
from contextlib import suppress
from datetime import timedelta

import discord

from bot.access.permissions import Place
from bot.channels.changes import Change, Changes, Kind
from bot.storage.replies import BEGINNING

READ_MESSAGES = 1000  # of a channel's history
FETCHED_MESSAGES = 100  # of those with replies that are older, which are fetched one by one
MISSED_FOR = timedelta(hours=1)
MISSED_MESSAGES = 50


async def catch_up(changes: Changes) -> None:
    bot, replies = changes.follower.bot, changes.follower.replies
    for channel_id in await asyncio.to_thread(replies.channels):
        listed = await asyncio.to_thread(replies.listed, channel_id)
        with suppress(discord.NotFound, discord.Forbidden):
            channel = bot.get_channel(channel_id) or await bot.fetch_channel(channel_id)
            if listed and isinstance(channel, Place):
                await compare(changes, channel, listed)


async def compare(changes: Changes, channel: Place, listed: dict[int, float]) -> None:
    after = discord.Object(min(listed) - 1)
    history = channel.history(limit=READ_MESSAGES, after=after, oldest_first=False)
    found = {message.id: message async for message in history}
    first_read = min(found) if len(found) == READ_MESSAGES else 0
    older = [message_id for message_id in listed if message_id < first_read][-FETCHED_MESSAGES:]
    for message_id, edited in listed.items():
        if message := found.get(message_id):
            is_changed = bool(message.edited_at and message.edited_at.timestamp() > edited)
        else:
            is_changed = message_id >= first_read or message_id in older
        if is_changed and edited != BEGINNING:
            changes.add(channel.id, message_id, Change(Kind.UNKNOWN))
    since = max(*listed, discord.utils.time_snowflake(discord.utils.utcnow() - MISSED_FOR))
    for message_id in sorted(own for own in found if own > since)[-MISSED_MESSAGES:]:
        if message_id not in changes.waiting[channel.id]:
            changes.add(channel.id, message_id, Change(Kind.POSTED, found[message_id]))
