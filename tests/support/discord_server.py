"""The real bot on a simulated Discord server."""

import asyncio
from contextlib import asynccontextmanager, suppress

import discord
import simcord
from redis import RedisError

from bot.client import FanyiBot
from bot.cogs.delivery import TICK_SECONDS


class Server:
    def __init__(self, env):
        self.env = env
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("general")
        self.user = env.create_user("member")
        self.member = self.guild.add_member(self.user)
        role = self.guild.create_role("staff", permissions=discord.Permissions(manage_guild=True))
        self.manager = self.add_member("manager", role)

    def add_member(self, name, *roles):
        return self.guild.add_member(self.env.create_user(name), roles=roles)

    async def answer(self, name, **options):
        return replies(await self.slash(name, **options))[0].content

    async def manage(self, name, **options):
        return replies(await self.manager.slash(self.channel, name, **options))[0].content

    async def deny(self, who, **permissions):
        member = await self.env.bot.get_guild(self.guild.id).fetch_member(who.id)
        await self.env.bot.get_channel(self.channel.id).set_permissions(member, **permissions)
        await self.env.settle()

    async def restart(self):
        await self.env.restart_bot(FanyiBot(self.env.bot.queue, self.env.bot.jobs))

    def public_messages(self):
        own = (m for m in self.channel.history() if m.author.id == self.env.bot.user.id)
        return [message for message in own if not message.flags.ephemeral]

    async def press(self, reply, label, member=None):
        return await (member or self.member).click(getattr(reply, "message", reply), label=label)

    def said(self, channel=None):
        """The text of all that the bot and its webhooks have posted there."""
        posts = (channel or self.channel).history()
        return [post.content for post in posts if post.author.bot and not post.flags.ephemeral]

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
        return [request.json for request in self.env.http_requests if request.json is not None]


@asynccontextmanager
async def open_server(queue, jobs, consent=True):
    # Each simulation hands out the same ids, so it must not find the last one's records.
    with suppress(RedisError):
        for pattern in (
            "server:*",
            "glossary:*",
            "memory:*",
            "suggestions:*",
            "user:*",
            "answers:*",
            "job*",
        ):
            for key in queue.redis.keys(f"fanyi:{pattern}"):
                queue.redis.delete(key)
    approved = discord.Intents.default()
    approved.message_content = consent and jobs.settings.fanyi_read_messages
    env = simcord.Env(FanyiBot(queue, jobs), approved_intents=approved, settle_timeout=90)
    await env.start()
    try:
        yield Server(env)
    finally:
        await env.shutdown()


def labels(reply):
    return [button["label"] for row in reply.components for button in row["components"]]


def replies(result):
    return [message for message in [result.response, *result.followups] if message]


async def whole_text(message):
    if message.attachments:
        return (await message.attachments[0].read()).decode()
    return message.embeds[0].description if message.embeds else message.content
