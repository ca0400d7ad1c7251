"""The ids of the bot's replies and copies, by the message that they translate."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import cast

import discord
from redis import Redis

from model.errors import FanyiError
from worker.queues.connection import plain_errors
from worker.queues.servers import NO_ROOM

REPLY_DAYS = 30
LISTED_MESSAGES = 1000  # of a channel, which are looked at again after a restart
NO_REPLY = 0  # there was nothing to say, so that more flags ask no more
REMOVED = -1  # by a moderator, so that it is never posted again
BEGINNING = -1  # in a channel's list, in place of the time of an edit


def answers_key(message: int) -> str:
    return f"fanyi:answers:{message}"


def channel_key(channel: int | str) -> str:
    return f"fanyi:answers:in:{channel}"


def origin_key(reply: int) -> str:
    return f"fanyi:answers:of:{reply}"


@dataclass
class Replies:
    channel: int
    message: int
    by_cause: dict[str, int] = field(default_factory=dict)
    edited: float = 0  # when the message was edited to the text that these translate


class ReplyStore:
    """What Redis can't take at once is kept here until it can, or a reply could never be found."""

    def __init__(self, redis: Redis) -> None:
        self.redis = redis
        self.unsaved: dict[int, Replies] = {}

    async def read(self, channel: int, message: int) -> Replies:
        return self.unsaved.get(message) or await asyncio.to_thread(self.load, channel, message)

    async def write(self, replies: Replies) -> None:
        self.unsaved[replies.message] = replies
        with suppress(FanyiError):
            await asyncio.to_thread(self.save, replies)
            del self.unsaved[replies.message]

    @plain_errors(NO_ROOM)
    def load(self, channel: int, message: int) -> Replies:
        stored = cast(dict[bytes, bytes], self.redis.hgetall(answers_key(message)))
        return Replies(channel, message, {cause.decode(): int(n) for cause, n in stored.items()})

    @plain_errors(NO_ROOM)
    def save(self, replies: Replies) -> None:
        key, listing = answers_key(replies.message), channel_key(replies.channel)
        kept = timedelta(days=REPLY_DAYS)
        old = cast(list[bytes], self.redis.hvals(key))
        with self.redis.pipeline() as transaction:
            transaction.delete(key, *(origin_key(int(reply)) for reply in old))
            transaction.hdel(listing, str(replies.message))
            for cause, reply in replies.by_cause.items():
                transaction.hset(key, cause, reply)
                transaction.hset(listing, str(replies.message), replies.edited)
                if reply > NO_REPLY:
                    transaction.set(origin_key(reply), f"{replies.channel} {replies.message}", kept)
            transaction.expire(key, kept)
            transaction.expire(listing, kept)
            transaction.execute()

    @plain_errors(NO_ROOM)
    def begin(self, channel: int, snowflake: int) -> None:
        """Notes from when on a channel's messages are to be translated."""
        self.redis.hset(channel_key(channel), str(snowflake), BEGINNING)

    @plain_errors(NO_ROOM)
    def sweep(self) -> None:
        """Shortens each channel's list to its latest messages."""
        oldest = discord.utils.time_snowflake(discord.utils.utcnow() - timedelta(days=REPLY_DAYS))
        for channel in self.channels():
            listed = list(self.listed(channel))
            first = max([oldest, *listed[-LISTED_MESSAGES:][:1]])
            if old := [str(message) for message in listed if message < first]:
                self.redis.hdel(channel_key(channel), *old)

    @plain_errors(NO_ROOM)
    def origin(self, reply: int) -> tuple[int, int] | None:
        """The channel and the message that a reply or a copy translates."""
        stored = cast(bytes, self.redis.get(origin_key(reply)) or b"").split()
        return (int(stored[0]), int(stored[1])) if stored else None

    @plain_errors(NO_ROOM)
    def channels(self) -> list[int]:
        keys = self.redis.scan_iter(channel_key("*"), count=1000)
        return [int(key.rpartition(b":")[2]) for key in keys]

    @plain_errors(NO_ROOM)
    def listed(self, channel: int) -> dict[int, float]:
        """Its latest messages that have replies, oldest first, each with the time of its edit."""
        stored = cast(dict[bytes, bytes], self.redis.hgetall(channel_key(channel)))
        return dict(sorted((int(message), float(edited)) for message, edited in stored.items()))
