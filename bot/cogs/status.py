"""/status."""

import asyncio
import statistics

import discord
from discord import app_commands
from discord.ext import commands

from bot.backend import Backend
from bot.ui.responding import tell, think
from model.language import Language
from model.wording import Phrase, joined, phrase
from worker.queues.app import CHAT
from worker.queues.chat.client import QUEUE_FULL
from worker.queues.connection import plain_errors
from worker.queues.heartbeats import serving_models


def names(models: list[dict[str, str]], into: Language) -> Phrase | str:
    return ", ".join(sorted({f"`{worker[into]}`" for worker in models})) or phrase("none")


class StatusCog(commands.Cog):
    def __init__(self, backend: Backend) -> None:
        self.backend = backend

    @app_commands.command(description="Workers, queue, model and speed")
    async def status(self, interaction: discord.Interaction) -> None:
        await think(interaction)
        models, waiting = await asyncio.to_thread(self.read_queue)
        lines = [
            phrase("- Workers: {count}", count=len(models)),
            phrase("- Messages waiting: {waiting}", waiting=waiting),
            phrase("- Model into Chinese: {names}", names=names(models, Language.CHINESE)),
            phrase("- Model into English: {names}", names=names(models, Language.ENGLISH)),
        ]
        if times := [1000 * seconds for seconds in self.backend.latencies]:
            typical, slowest = statistics.median(times), max(times)
            lines.append(
                phrase(
                    "- Last {count} translations: median {typical:.0f} ms, most {slowest:.0f} ms",
                    count=len(times),
                    typical=typical,
                    slowest=slowest,
                )
            )
        await tell(interaction, joined(lines))

    @plain_errors(QUEUE_FULL)
    def read_queue(self) -> tuple[list[dict[str, str]], int]:
        redis = self.backend.queue.redis
        return serving_models(redis), redis.llen(CHAT.name)
