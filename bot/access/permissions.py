"""Checks that name what is missing."""

import discord

from model.errors import FanyiError
from model.wording import Phrase, joined, phrase

NAMES = {  # as Discord's settings show them
    "view_channel": phrase("View Channel"),
    "send_messages": phrase("Send Messages"),
    "send_messages_in_threads": phrase("Send Messages in Threads"),
    "read_message_history": phrase("Read Message History"),
    "embed_links": phrase("Embed Links"),
    "attach_files": phrase("Attach Files"),
    "use_external_apps": phrase("Use External Apps"),
    "manage_guild": phrase("Manage Server"),
    "manage_webhooks": phrase("Manage Webhooks"),
    "manage_threads": phrase("Manage Threads"),
}
TO_REPLY = ["view_channel", "read_message_history", "embed_links", "attach_files"]

Place = discord.TextChannel | discord.VoiceChannel | discord.StageChannel | discord.Thread


def to_post_in(channel: object) -> list[str]:
    if not isinstance(channel, discord.Thread):
        return ["send_messages"]
    if channel.locked:
        return ["send_messages_in_threads", "manage_threads"]
    return ["send_messages_in_threads"]


def missing(held: discord.Permissions, needed: list[str]) -> Phrase | None:
    names = [NAMES[name] for name in needed if not getattr(held, name)]
    return joined(names, phrase(", ")) if names else None


def check_user(interaction: discord.Interaction, needed: list[str]) -> None:
    if interaction.guild_id and (names := missing(interaction.permissions, needed)):
        raise FanyiError("You lack these permissions here: {names}.", names=names)


def check_bot_can_reply(channel: discord.abc.GuildChannel | discord.Thread, *more: str) -> None:
    needed = [*TO_REPLY, *to_post_in(channel), *more]
    if names := missing(channel.permissions_for(channel.guild.me), needed):
        raise FanyiError("Fanyi lacks these permissions in that channel: {names}.", names=names)


def is_in_server(interaction: discord.Interaction) -> bool:
    """Whether the bot is a member here, and not just one user's app."""
    return bool(interaction.client.get_guild(interaction.guild_id or 0))


def joined_server(interaction: discord.Interaction) -> int:
    if not interaction.guild_id or not is_in_server(interaction):
        raise FanyiError("This works only in a server that Fanyi has been added to.")
    return interaction.guild_id


def managed_server(interaction: discord.Interaction) -> int:
    """The id of this server, if the bot is in it and the user may manage it."""
    server = joined_server(interaction)
    check_user(interaction, ["manage_guild"])
    return server


def is_fixer(interaction: discord.Interaction, role: int | None) -> bool:
    """Whether the user's corrections hold with no review."""
    user = interaction.user
    has_role = isinstance(user, discord.Member) and any(own.id == role for own in user.roles)
    return interaction.permissions.manage_guild or has_role
