"""Keeps a fault in the settings away from the gateway, where 1,000 logins a day reset the token."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import cast

import discord
from redis import Redis, RedisError

from bot.token import NO_INTENT, WRONG_TOKEN
from worker.queues.memories import digest
from worker.settings import SetupError

AUTHENTICATION_FAILED = 4004
FOR_GOOD = range(4010, 4015)  # of shards, the API's version and intents: trying again can't help
PAUSE_SECONDS = 600


def check_intent(application: discord.AppInfo, reads_messages: bool) -> None:
    flags = application.flags
    if reads_messages and not (
        flags.gateway_message_content or flags.gateway_message_content_limited
    ):
        raise SetupError(NO_INTENT)


def reason_for(error: Exception) -> str | None:
    if isinstance(error, discord.PrivilegedIntentsRequired):
        return NO_INTENT
    code = error.code if isinstance(error, discord.ConnectionClosed) else None
    if code == AUTHENTICATION_FAILED:
        return WRONG_TOKEN
    return f"Discord's gateway refused the bot (code {code})." if code in FOR_GOOD else None


@asynccontextmanager
async def guarding_logins(
    application: discord.AppInfo, intents: discord.Intents, token: str, redis: Redis
) -> AsyncIterator[None]:
    """A refusal is remembered for a while, since Docker restarts the bot whatever its exit code."""
    check_intent(application, intents.message_content)
    key = f"fanyi:refused:{digest(token, str(intents.value), str(application.flags.value))}"
    with suppress(RedisError):
        if refusal := await asyncio.to_thread(redis.get, key):
            raise SetupError(cast(bytes, refusal).decode())
    try:
        yield
    except (discord.PrivilegedIntentsRequired, discord.ConnectionClosed) as error:
        if not (reason := reason_for(error)):
            raise
        with suppress(RedisError):
            await asyncio.to_thread(redis.set, key, reason, ex=PAUSE_SECONDS)
        raise SetupError(reason) from None
