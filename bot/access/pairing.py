"""Whether one channel's messages may be shown in another."""

from itertools import chain, combinations

import discord

from bot.access.admission import ChannelError

TO_READ = ("view_channel", "read_message_history")
Overwrites = dict[int, discord.PermissionOverwrite]


def check_may_copy(source: discord.TextChannel, destination: discord.TextChannel) -> None:
    names = {"source": source.mention, "destination": destination.mention}
    if source.is_nsfw() and not destination.is_nsfw():
        raise ChannelError("{source} is age-restricted, and {destination} is not.", **names)
    if reader := extra_reader(source, destination):
        raise ChannelError(
            "{reader} can read {destination} but not {source}, so its messages can't be shown "
            "there.",
            reader=reader,
            **names,
        )


def extra_reader(source: discord.TextChannel, destination: discord.TextChannel) -> str | None:
    """As a mention. The bot has no list of members, so it tries the roles that they may have."""
    server = source.guild
    ours, theirs = (
        {target.id: own for target, own in channel.overwrites.items()}
        for channel in (source, destination)
    )
    named = {
        target
        for target, own in chain(ours.items(), theirs.items())
        if any(getattr(own, name) is not None for name in TO_READ)
    } - {server.id, server.me.id}
    roles = [
        role
        for role in server.roles[1:]
        if not role.permissions.administrator
        and not (role.tags and role.tags.bot_id == server.me.id)
        and (
            role.id in named
            or role.permissions.view_channel > server.default_role.permissions.view_channel
        )
    ]
    # One role can let somebody into a channel, and another shut them out of the other.
    holdings = [(), *combinations(roles, 1), *combinations(roles, 2)]
    for member in [0, *(target for target in named if not server.get_role(target))]:
        for held in holdings:
            if rights(server, theirs, held, member) > rights(server, ours, held, member):
                return (
                    f"<@{member}>" if member else " + ".join(r.mention for r in held) or "@everyone"
                )
    return None


def rights(
    server: discord.Guild, overwrites: Overwrites, roles: tuple[discord.Role, ...], member: int
) -> int:
    """0: none; 1: new messages; 2: the history too. In Discord's order of precedence."""
    level = 0
    for name in TO_READ:
        allowed = any(getattr(role.permissions, name) for role in (server.default_role, *roles))
        for targets in ([server.id], [role.id for role in roles], [member]):
            said = {getattr(overwrites[target], name) for target in targets if target in overwrites}
            allowed = True in said or (allowed and False not in said)
        if not allowed:
            break
        level += 1
    return level
