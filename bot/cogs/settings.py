"""/settings. Its answers are always private."""

import asyncio

import discord
from discord import app_commands
from discord.app_commands import Choice
from discord.ext import commands

from bot.access.admission import ChannelError
from bot.access.pairing import check_may_copy
from bot.access.permissions import check_bot_can_reply, managed_server
from bot.backend import Backend
from bot.storage.preferences import Partner, Preferences, user_key
from bot.ui.options import TARGET_CHOICES
from bot.ui.rendering import LISTED_CHANNELS, channel_list
from bot.ui.responding import tell, think
from model.errors import FanyiError
from model.language import Language, Target
from model.wording import Phrase, abridged, joined, phrase, translatable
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

BOTS_HELP = "Include the posts of feeds and other bots"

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
        await think(interaction)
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
                phrase(
                    "- Paired channels: {channels}",
                    channels=pair_list(requester.server) or phrase("none"),
                ),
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
    @app_commands.describe(
        enabled="Turn it on or off", channel="By default, this one", bots=BOTS_HELP
    )
    async def automatic(
        self,
        interaction: discord.Interaction,
        enabled: bool,
        channel: Channel | None = None,
        bots: bool = False,
    ) -> None:
        key, chosen = server_key(managed_server(interaction)), chosen_channel(interaction, channel)
        if enabled:
            check_reads_messages(interaction)
            check_bot_can_reply(chosen)
        changes = {f"automatic:{chosen.id}": "1" if enabled else None}
        changes |= {f"bots:{chosen.id}": "1" if bots else None} if enabled else {}
        await self.change(interaction, key, changes)
        if enabled:
            await asyncio.to_thread(self.backend.replies.begin, chosen.id, interaction.id)

    @app_commands.command(
        description="Show each of two channels' messages in the other, translated"
    )
    @app_commands.describe(
        english="The English channel", chinese="The Chinese channel", bots=BOTS_HELP
    )
    async def pair(
        self,
        interaction: discord.Interaction,
        english: discord.TextChannel,
        chinese: discord.TextChannel,
        bots: bool = False,
    ) -> None:
        key = server_key(managed_server(interaction))
        check_reads_messages(interaction)
        if english == chinese:
            raise FanyiError("A pair takes two channels.")
        pairs = (await self.backend.admission.requester(interaction)).server.pairs
        changes: dict[str, str | None] = {}
        for own, other, language in (
            (english, chinese, Language.CHINESE),
            (chinese, english, Language.ENGLISH),
        ):
            if own.id in pairs and pairs[own.id].channel != other.id:
                raise ChannelError(
                    "{channel} is in another pair; use /settings unpair first.", channel=own.mention
                )
            check_may_copy(own, other)
            check_bot_can_reply(own, "manage_webhooks")
            changes[f"pair:{own.id}"] = str(Partner(other.id, language))
            changes[f"bots:{own.id}"] = "1" if bots else None
        await self.change(interaction, key, changes)
        for own in (english, chinese):
            await asyncio.to_thread(self.backend.replies.begin, own.id, interaction.id)

    @app_commands.command(description="End a channel's pairing")
    @app_commands.describe(channel="By default, this one")
    async def unpair(
        self, interaction: discord.Interaction, channel: Channel | None = None
    ) -> None:
        key, chosen = server_key(managed_server(interaction)), chosen_channel(interaction, channel)
        pairs = (await self.backend.admission.requester(interaction)).server.pairs
        if chosen.id not in pairs:
            raise FanyiError("That channel is not paired.")
        await self.change(
            interaction, key, {f"pair:{n}": None for n in (chosen.id, pairs[chosen.id].channel)}
        )


def check_reads_messages(interaction: discord.Interaction) -> None:
    if not interaction.client.intents.message_content:
        raise FanyiError(NO_INTENT)


def pair_list(chosen: Preferences) -> str:
    pairs = (item for item in chosen.pairs.items() if item[1].language is Language.CHINESE)
    return abridged([f"<#{own}> ⇄ <#{other.channel}>" for own, other in pairs], LISTED_CHANNELS)


def chosen_channel(
    interaction: discord.Interaction, named: Channel | None
) -> discord.abc.GuildChannel:
    here = interaction.channel
    channel = named or (here.parent if isinstance(here, discord.Thread) else here)
    assert isinstance(channel, discord.abc.GuildChannel)
    return channel
