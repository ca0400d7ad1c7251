"""The real bot on a simulated Discord server."""

from contextlib import asynccontextmanager

import discord
import simcord

from bot.client import FanyiBot


class Server:
    def __init__(self, env):
        self.env = env
        self.channel = env.create_guild().create_text_channel("general")
        self.member = env.guild.add_member(env.create_user("member"))

    async def translate(self, **options):
        return await self.member.slash(self.channel, "translate", **options)

    def sent(self):
        """The bodies of the bot's requests to Discord."""
        return [request.json for request in self.env.http_requests]


@asynccontextmanager
async def open_server(queue):
    no_privileges = discord.Intents.default()
    env = simcord.Env(FanyiBot(queue), approved_intents=no_privileges, settle_timeout=90)
    await env.start()
    try:
        yield Server(env)
    finally:
        await env.shutdown()


def replies(result):
    return [message for message in [result.response, *result.followups] if message]
