"""/help and /status."""

import asyncio
import statistics

import discord
from discord import app_commands
from discord.ext import commands

from bot.access.admission import Desk
from bot.locale.catalogue import tell
from worker.queues.chat.client import QUEUE_FULL
from worker.queues.connection import CHAT_QUEUE, plain_errors
from worker.queues.heartbeats import serving_models

HELP = """\
**Fanyi translates between English and Chinese, on its operator's own machine.**
- `/translate`: a text. Buttons on the answer translate it back, or give pinyin or Traditional.
- Right-click a message, then Apps → Translate: only you see the answer.
- `/bulk`: a whole file. `/jobs` lists yours.
- `/settings me`: Simplified or Traditional, and private replies.
- `/glossary` and the rest of `/settings` are for those who manage the server.
- `/status`: how Fanyi is doing. `/forget`: delete what it stores about you.
-# It is a small model and makes mistakes. Your text is never logged or trained on."""
FLAG_HELP = "- React with 🇨🇳 🇹🇼 🇬🇧 or 🇺🇸 to have a message translated for everyone."


class About(commands.Cog):
    def __init__(self, desk: Desk) -> None:
        self.desk = desk

    @app_commands.command(description="What Fanyi can do")
    async def help(self, interaction: discord.Interaction) -> None:
        lines = HELP.split("\n")
        if interaction.client.intents.message_content:
            lines.insert(3, FLAG_HELP)
        await tell(interaction, "\n".join(lines))

    @app_commands.command(description="Workers, queue, model and speed")
    async def status(self, interaction: discord.Interaction) -> None:
        await interaction.response.defer(ephemeral=True, thinking=True)
        models, waiting = await asyncio.to_thread(self.read_queue)
        lines = [
            f"- Workers: {len(models)}",
            f"- Messages waiting: {waiting}",
            f"- Model: {', '.join(f'`{name}`' for name in sorted(set(models))) or 'none'}",
        ]
        if times := [1000 * seconds for seconds in self.desk.latencies]:
            typical, slowest = statistics.median(times), max(times)
            lines.append(
                f"- Last {len(times)} translations: median {typical:.0f} ms, most {slowest:.0f} ms"
            )
        await tell(interaction, "\n".join(lines))

    @plain_errors(QUEUE_FULL)
    def read_queue(self) -> tuple[list[str], int]:
        redis = self.desk.queue.redis
        return serving_models(redis), redis.llen(CHAT_QUEUE)
