"""Checks that name what is missing."""

import discord

from model.errors import FanyiError

NAMES = {  # as Discord's settings show them
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
    "read_message_history": "Read Message History",
    "embed_links": "Embed Links",
    "attach_files": "Attach Files",
    "use_external_apps": "Use External Apps",
    "manage_guild": "Manage Server",
    "manage_threads": "Manage Threads",
}
TO_REPLY = ["view_channel", "read_message_history", "embed_links", "attach_files"]


def to_post_in(channel: object) -> list[str]:
    if not isinstance(channel, discord.Thread):
        return ["send_messages"]
    return ["send_messages_in_threads", *["manage_threads"] * channel.locked]


def missing(held: discord.Permissions, needed: list[str]) -> str:
    return ", ".join(NAMES[name] for name in needed if not getattr(held, name))


def check_user(interaction: discord.Interaction, needed: list[str]) -> None:
    if interaction.guild_id and (names := missing(interaction.permissions, needed)):
        raise FanyiError(f"You lack these permissions here: {names}.")


def check_bot_can_reply(channel: discord.abc.GuildChannel | discord.Thread) -> None:
    if names := missing(channel.permissions_for(channel.guild.me), TO_REPLY + to_post_in(channel)):
        raise FanyiError(f"Fanyi lacks these permissions in that channel: {names}.")


def managed_server(interaction: discord.Interaction) -> int:
    """The id of this server, if the bot is in it and the user may manage it."""
    if not interaction.guild_id or not interaction.client.get_guild(interaction.guild_id):
        raise FanyiError("This works only in a server that Fanyi has been added to.")
    check_user(interaction, ["manage_guild"])
    return interaction.guild_id
