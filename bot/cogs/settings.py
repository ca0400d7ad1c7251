"""/settings. Its answers are always private."""

import asyncio

import discord
from discord import app_commands
from discord.app_commands import Choice
from discord.ext import commands

from bot.access.permissions import check_bot_can_reply, managed_server
from bot.backend import Backend
from bot.locale.catalogue import tell
from bot.storage.preferences import Preferences, user_key
from bot.ui.options import TARGET_CHOICES
from bot.ui.rendering import channel_list
from model.errors import FanyiError
from model.language import Target
from model.wording import Phrase, joined, phrase, translatable
from worker.queues.servers import server_key

UNSET = Choice(name="No preference", value="unset")
SCRIPTS = [*TARGET_CHOICES[:2], UNSET]
PRIVACY = [Choice(name="Yes", value="yes"), Choice(name="No", value="no"), UNSET]
RULES = [
    Choice(name="Add it to the allowed channels", value="allow"),
    Choice(name="Remove it from the allowed channels", value="remove"),
    Choice(name="Allow every channel again", value="everywhere"),
]
SCRIPT_NAMES = {Target.SIMPLIFIED: phrase("Simplified"), Target.TRADITIONAL: phrase("Traditional")}
NO_INTENT = translatable(
    "Fanyi can't read messages until its operator sets FANYI_READ_MESSAGES=true."
)

Channel = discord.TextChannel | discord.ForumChannel | discord.VoiceChannel

preference_help = app_commands.describe(
    script="How Chinese is written when no language is asked for",
    private="Whether only the asker sees a translation, unless they say otherwise",
)


def describe(chosen: Preferences) -> list[Phrase]:
    unset = phrase("No preference")
    script = SCRIPT_NAMES[chosen.script] if chosen.script else unset
    private = {True: phrase("Yes"), False: phrase("No"), None: unset}[chosen.private]
    return [
        phrase("- Script: {script}", script=script),
        phrase("- Private replies: {private}", private=private),
    ]


class SettingsCog(commands.GroupCog, name="settings", description="Your settings and the server's"):
    def __init__(self, backend: Backend) -> None:
        self.backend = backend

    async def change(
        self, interaction: discord.Interaction, key: str, changes: dict[str, str | None]
    ) -> None:
        """Then shows all the settings."""
        await interaction.response.defer(ephemeral=True, thinking=True)
        await self.backend.admission.requester(interaction)  # refuses a later release's settings
        await asyncio.to_thread(self.backend.preferences.change, key, changes)
        requester = await self.backend.admission.requester(interaction)
        lines = [phrase("**Your settings**"), *describe(requester.user)]
        if requester.server_id:
            allowed = channel_list(requester.server.allowed)
            automatic = channel_list(requester.server.automatic)
            lines += [
                phrase("**This server's settings**"),
                *describe(requester.server),
                phrase("- Allowed channels: {channels}", channels=allowed or phrase("all")),
                phrase("- Automatic channels: {channels}", channels=automatic or phrase("none")),
            ]
        await tell(interaction, joined(lines))

    async def prefer(
        self, interaction: discord.Interaction, key: str, **chosen: str | None
    ) -> None:
        changes = {name: None if v == UNSET.value else v for name, v in chosen.items() if v}
        await self.change(interaction, key, changes)

    @app_commands.command(description="Show or change your own settings, for every server")
    @preference_help
    @app_commands.choices(script=SCRIPTS, private=PRIVACY)
    async def me(
        self,
        interaction: discord.Interaction,
        script: str | None = None,
        private: str | None = None,
    ) -> None:
        await self.prefer(
            interaction, user_key(interaction.user.id), script=script, private=private
        )

    @app_commands.command(description="Change the defaults for this server")
    @preference_help
    @app_commands.choices(script=SCRIPTS, private=PRIVACY)
    async def server(
        self,
        interaction: discord.Interaction,
        script: str | None = None,
        private: str | None = None,
    ) -> None:
        key = server_key(managed_server(interaction))
        await self.prefer(interaction, key, script=script, private=private)

    @app_commands.command(description="Keep Fanyi to some channels")
    @app_commands.describe(rule="What to do", channel="By default, this one")
    @app_commands.choices(rule=RULES)
    async def channels(
        self, interaction: discord.Interaction, rule: str, channel: Channel | None = None
    ) -> None:
        key = server_key(managed_server(interaction))
        allowed = (await self.backend.admission.requester(interaction)).server.allowed
        chosen = {chosen_channel(interaction, channel).id}
        if rule == "remove" and allowed <= chosen:
            raise FanyiError(
                "If no channel is on the list, Fanyi works in all of them, so allow another first."
            )
        value, channels = (
            "1" if rule == "allow" else None,
            allowed if rule == "everywhere" else chosen,
        )
        await self.change(interaction, key, {f"allowed:{number}": value for number in channels})

    @app_commands.command(description="Translate every message in a channel")
    @app_commands.describe(enabled="Turn it on or off", channel="By default, this one")
    async def automatic(
        self, interaction: discord.Interaction, enabled: bool, channel: Channel | None = None
    ) -> None:
        key, chosen = server_key(managed_server(interaction)), chosen_channel(interaction, channel)
        if enabled:
            if not interaction.client.intents.message_content:
                raise FanyiError(NO_INTENT)
            check_bot_can_reply(chosen)
        await self.change(interaction, key, {f"automatic:{chosen.id}": "1" if enabled else None})


def chosen_channel(
    interaction: discord.Interaction, named: Channel | None
) -> discord.abc.GuildChannel:
    here = interaction.channel
    channel = named or (here.parent if isinstance(here, discord.Thread) else here)
    assert isinstance(channel, discord.abc.GuildChannel)
    return channel
