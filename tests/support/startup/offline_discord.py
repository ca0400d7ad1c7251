"""Gives a real `fanyi` process a simulated Discord instead of the real."""

import asyncio
import os
from pathlib import Path

import discord
import simcord

real_login = discord.Client.login


async def login(self, token):
    if token.endswith(".revoked"):
        raise discord.LoginFailure("Improper token has been passed.")
    discord.Client.login = real_login  # simcord calls it once it has replaced the network
    await simcord.Env(self, settle_timeout=60).start()


async def start(self, token):
    if token.endswith(".revoked"):
        await login(self, token)
    discord.Client.login = real_login
    async with simcord.run(self, settle_timeout=60) as env:
        if text := os.environ.get("SIMULATED_TEXT"):
            channel = env.create_guild().create_text_channel("general")
            member = env.guild.add_member(env.create_user("member"))
            result = await member.slash(channel, "translate", text=text)
            Path("simulated-reply").write_text((result.response or result.followups[0]).content)
        await asyncio.Event().wait()


discord.Client.login, discord.Client.start = login, start
