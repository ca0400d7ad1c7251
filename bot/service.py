"""The bot process."""

import asyncio
import logging
import signal
from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import discord

from bot.client import FanyiBot
from bot.token import NO_INTENT, NO_TOKEN, WRONG_TOKEN, bot_id, invite_link
from model.errors import FanyiError
from worker.queues.bulk.client import JobClient
from worker.queues.chat.client import ChatClient
from worker.queues.heartbeats import Heartbeat
from worker.settings import Settings, SetupError

log = logging.getLogger(__name__)

GOODBYE_SECONDS = 8


@contextmanager
def plain_login_errors() -> Iterator[None]:
    try:
        yield
    except discord.LoginFailure:
        raise SetupError(WRONG_TOKEN) from None
    except discord.PrivilegedIntentsRequired:
        raise SetupError(NO_INTENT) from None
    except (
        aiohttp.ClientError,
        discord.HTTPException,
        discord.ConnectionClosed,
        discord.GatewayNotFound,
        OSError,
    ) as error:
        reason = type(error).__name__
        raise FanyiError(f"Discord can't be reached ({reason}); check the network.") from None


def require_token(settings: Settings) -> str:
    if not settings.discord_token:
        raise SetupError(NO_TOKEN)
    return settings.discord_token.get_secret_value().strip()


async def application_of(token: str) -> discord.AppInfo:
    """Asks Discord whose token it is, with no login at the gateway."""
    bot_id(token)
    with plain_login_errors():
        async with discord.Client(intents=discord.Intents(guilds=True)) as client:
            await client.login(token)
            assert client.application
            return client.application


def run_bot(settings: Settings, redis_url: str) -> None:
    token = require_token(settings)
    log.info(
        "To add the bot to a server, open %s", invite_link(token, settings.fanyi_read_messages)
    )
    with ChatClient(redis_url, settings.fanyi_queue_limit) as queue, plain_login_errors():
        bot = FanyiBot(queue, JobClient(redis_url, settings))
        with Heartbeat(queue.redis, "bot", lambda: bot.is_healthy):
            asyncio.run(serve(bot, token))


async def serve(bot: FanyiBot, token: str) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with bot:
        running, stopping = asyncio.create_task(bot.start(token)), asyncio.create_task(stop.wait())
        await asyncio.wait([running, stopping], return_when=asyncio.FIRST_COMPLETED)
        if running.done():
            running.result()
        if bot.backend.admission.answering:
            await asyncio.wait(bot.backend.admission.answering, timeout=GOODBYE_SECONDS)
