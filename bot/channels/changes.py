"""What has happened to messages, worked off in order, and tried again until it is done."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
from weakref import WeakValueDictionary

import aiohttp
import discord

from bot.access.permissions import Place
from bot.channels.follower import Follower
from model.errors import FanyiError
from worker.queues.connection import REDIS_DOWN, OutageError

log = logging.getLogger(__name__)

LATE_SECONDS = 600  # after this a new message is no longer translated
MOST_WAITING = 5000  # in one channel; the catch-up finds what is dropped
UNKNOWN_MESSAGE = 10008


class Kind(Enum):
    POSTED = auto()
    EDITED = auto()
    DELETED = auto()
    UNKNOWN = auto()  # it may have been edited or deleted, or its translation fixed


@dataclass(frozen=True, eq=False)
class Change:
    kind: Kind
    message: discord.Message | None = None
    time: float = field(default_factory=time.monotonic)


def may_pass(error: Exception) -> bool:
    if isinstance(error, discord.HTTPException):
        return error.status >= 500 or error.status == 429
    return isinstance(error, OutageError | OSError | aiohttp.ClientError)


class Changes:
    def __init__(self, follower: Follower) -> None:
        self.follower = follower
        self.waiting: dict[int, dict[int, Change]] = defaultdict(dict)  # by channel, then message
        self.locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self.has_gaps = False

    def add(self, channel: int, message_id: int, change: Change) -> None:
        """Call it before any await, to keep the order. A later change takes an earlier's place."""
        waiting = self.waiting[channel]
        if change.kind is Kind.UNKNOWN and message_id in waiting:
            return
        if len(waiting) < MOST_WAITING or message_id in waiting:
            waiting[message_id] = change
        else:
            self.has_gaps = True

    @asynccontextmanager
    async def in_order(self, channel: int) -> AsyncIterator[None]:
        async with self.locks.setdefault(channel, asyncio.Lock()):
            yield

    async def work_off(self, channel: int) -> None:
        async with self.in_order(channel):
            waiting, is_held_up = self.waiting[channel], False
            for message_id in list(waiting):
                change = waiting[message_id]
                is_post = change.kind is Kind.POSTED
                is_late = is_post and time.monotonic() - change.time > LATE_SECONDS
                if is_post and is_held_up and not is_late:
                    continue  # it must not overtake an earlier one
                try:
                    if not is_late:
                        await self.apply(channel, message_id, change)
                except Exception as error:
                    if isinstance(error, OutageError) and error.phrase.id == REDIS_DOWN:
                        return
                    if may_pass(error):
                        is_held_up |= is_post
                        continue
                    if not isinstance(error, FanyiError | discord.NotFound | discord.Forbidden):
                        log.exception("Message %s could not be followed", message_id)
                if waiting[message_id] is change:
                    del waiting[message_id]
            if not waiting:
                del self.waiting[channel]

    async def apply(self, channel_id: int, message_id: int, change: Change) -> None:
        follower, message = self.follower, change.message
        if change.kind is Kind.UNKNOWN:
            channel = follower.bot.get_channel(channel_id) or await follower.bot.fetch_channel(
                channel_id
            )
            assert isinstance(channel, Place)
            try:
                message = await channel.fetch_message(message_id)
            except discord.NotFound as error:
                if error.code != UNKNOWN_MESSAGE:
                    raise
        if message:
            await follower.update(
                message, change.kind is not Kind.UNKNOWN, change.kind is Kind.POSTED
            )
        else:
            await follower.withdraw(channel_id, message_id)
