"""The one check that the bot never posts for somebody what they could not post themselves."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import discord

from bot.access.automod import AutoMod
from bot.access.permissions import is_in_server, missing, to_post_in
from model.errors import FanyiError

LONGEST_SLOW_MODE = timedelta(hours=6)


class PostingError(FanyiError):
    """It is for the one who asked, and is never said in a channel."""


@dataclass(frozen=True)
class Poster:
    user: discord.Member | discord.User
    channel: Any
    permissions: discord.Permissions
    is_external: bool = False  # the bot is that user's app, and no member of this server

    @classmethod
    def of(cls, interaction: discord.Interaction) -> "Poster":
        if not interaction.guild_id:
            return cls(interaction.user, None, discord.Permissions.all())
        external = not is_in_server(interaction)
        return cls(interaction.user, interaction.channel, interaction.permissions, external)

    @classmethod
    def in_channel(cls, member: discord.Member, channel: Any) -> "Poster":
        return cls(member, channel, channel.permissions_for(member))


class Posting:
    def __init__(self) -> None:
        self.automod = AutoMod()
        self.last_posts: dict[tuple[int, int], datetime] = {}  # by channel and user, in slow mode

    async def check(
        self, poster: Poster, text: str = "", needs: Sequence[str] = (), is_new: bool = False
    ) -> None:
        """`is_new` is for a post that is about to be made, which slow mode has yet to count."""
        user, channel = poster.user, poster.channel
        if not isinstance(user, discord.Member) or channel is None:
            return
        if user.is_timed_out():
            raise PostingError("You can't post here while you are timed out.")
        needed = [*to_post_in(channel), *needs, *["use_external_apps"] * poster.is_external]
        if names := missing(poster.permissions, needed):
            raise PostingError("You lack these permissions here: {names}.", names=names)
        places = {getattr(channel, name, 0) for name in ("id", "parent_id")}
        if text and not poster.is_external and await self.automod.blocks(user, places, text):
            raise PostingError("This server's AutoMod blocks that text.")
        delay: int = getattr(channel, "slowmode_delay", 0)
        if is_new and delay and not poster.permissions.bypass_slowmode:
            await self.take_turn(poster)

    async def take_turn(self, poster: Poster) -> None:
        now, key = discord.utils.utcnow(), (poster.channel.id, poster.user.id)
        since, times = now - timedelta(seconds=poster.channel.slowmode_delay), []
        if not poster.is_external:
            with suppress(discord.Forbidden):
                recent = poster.channel.history(after=since, oldest_first=False)
                times = [own.created_at async for own in recent if own.author.id == poster.user.id]
        latest = max([self.last_posts.get(key, since), *times])
        if latest > since:
            seconds = math.ceil((latest - since).total_seconds())
            raise PostingError(
                "Slow mode is on here; you can post again in {seconds} s.", seconds=seconds
            )
        self.last_posts = {
            k: at for k, at in self.last_posts.items() if now - at < LONGEST_SLOW_MODE
        }
        self.last_posts[key] = now

    def can_check_any_text(self, poster: Poster) -> bool:
        """False where the server has rules for this user, and the bot can't read them."""
        user = poster.user
        if not isinstance(user, discord.Member) or poster.permissions.manage_guild:
            return True
        if poster.is_external:
            return False
        return "AUTO_MODERATION" not in user.guild.features or self.automod.can_read(user.guild)
