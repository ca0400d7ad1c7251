"""The real bot on a simulated Discord server."""

import asyncio
from contextlib import asynccontextmanager

import discord
import simcord

from bot.client import FanyiBot
from bot.dispatcher import TICK_SECONDS


class Server:
    def __init__(self, env):
        self.env = env
        self.channel = env.create_guild().create_text_channel("general")
        self.user = env.create_user("member")
        self.member = env.guild.add_member(self.user)

    async def translate(self, **options):
        return await self.member.slash(self.channel, "translate", **options)

    async def slash(self, name, **options):
        return await self.member.slash(self.channel, name, **options)

    def direct_messages(self):
        return self.user.dm_channel.history()

    async def tick_until(self, condition):
        """The simulated clock stands still unless it is moved, while the workers' runs."""
        for _ in range(250):
            await self.env.advance_time(TICK_SECONDS)
            if result := condition():
                return result
            await asyncio.sleep(0.4)
        raise TimeoutError

    def sent(self):
        """The bodies of the bot's requests to Discord."""
        return [request.json for request in self.env.http_requests]


@asynccontextmanager
async def open_server(queue, jobs):
    no_privileges = discord.Intents.default()
    env = simcord.Env(FanyiBot(queue, jobs), approved_intents=no_privileges, settle_timeout=90)
    await env.start()
    try:
        yield Server(env)
    finally:
        await env.shutdown()


def replies(result):
    return [message for message in [result.response, *result.followups] if message]
