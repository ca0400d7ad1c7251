"""/model, for the bot's owner only. It takes no file: nothing from Discord is trained on."""

import asyncio
import io
from typing import cast

import discord
from discord import app_commands
from discord.ext import commands

from bot.locale.catalogue import say
from bot.ui.errors import LONGEST_SENTENCE
from bot.ui.rendering import as_file, plain
from bot.ui.responding import respond, tell, think
from model.errors import FanyiError
from model.store.manifest import CURVE, REPORT, Architecture
from model.training.request import MAX_EPOCHS, new_request, upgrade_request
from model.wording import verbatim
from worker.queues.retrain import RetrainClient, RetrainState


@app_commands.allowed_installs(guilds=True, users=False)
@app_commands.allowed_contexts(guilds=True, dms=True, private_channels=False)
@app_commands.default_permissions(administrator=True)
class ModelCog(commands.GroupCog, name="model", description="Retraining, for the bot's owner"):
    def __init__(self, retrains: RetrainClient) -> None:
        self.retrains = retrains

    async def begin(self, interaction: discord.Interaction) -> None:
        await think(interaction)
        if not await cast(commands.Bot, interaction.client).is_owner(interaction.user):
            raise FanyiError("Only the bot's owner can do that.")

    @app_commands.command(description="Train on Tatoeba's sentences, and use the result if it wins")
    @app_commands.describe(arch="The kind of network", epochs="The most passes over the corpus")
    @app_commands.choices(
        arch=[app_commands.Choice(name=a.value, value=a.value) for a in Architecture]
    )
    async def retrain(
        self,
        interaction: discord.Interaction,
        arch: str = Architecture.TRANSFORMER.value,
        epochs: app_commands.Range[int, 1, MAX_EPOCHS] | None = None,
    ) -> None:
        await self.begin(interaction)
        request = new_request(Architecture(arch), epochs)
        await asyncio.to_thread(self.retrains.submit, request, None)
        await tell(
            interaction, "Training `{name}`; `/model status` shows how it goes.", name=request.name
        )

    @app_commands.command(
        description="Download Mozilla's models, and use them if they score better"
    )
    async def upgrade(self, interaction: discord.Interaction) -> None:
        await self.begin(interaction)
        await asyncio.to_thread(self.retrains.submit, upgrade_request(), None)
        await tell(interaction, "The upgrade has started; `/model status` shows how it goes.")

    @app_commands.command(
        description="Show the latest retrain or upgrade: its progress, or its report"
    )
    async def status(self, interaction: discord.Interaction) -> None:
        await self.begin(interaction)
        if not (latest := await asyncio.to_thread(self.retrains.latest)):
            raise FanyiError("There has been no retrain.")
        status = say(interaction.locale, latest.status)
        if latest.state is not RetrainState.DONE or not latest.curve:
            await tell(
                interaction,
                verbatim(f"`{latest.request.name}`: {plain(status[:LONGEST_SENTENCE])}"),
            )
            return
        summary = plain(status.partition("\n\n")[0])  # the examples are in the file
        files = [discord.File(io.BytesIO(latest.curve), CURVE), as_file(status.encode(), REPORT)]
        await respond(interaction, summary, files=files)

    @app_commands.command(description="Stop the retrain or upgrade that is running")
    async def cancel(self, interaction: discord.Interaction) -> None:
        await self.begin(interaction)
        await asyncio.to_thread(self.retrains.cancel)
        await tell(interaction, "It was cancelled.")
