"""The two ways that a translation is posted: as a reply, and as a copy through a webhook."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Protocol

import discord

from bot.ui.responding import as_edit

INVALID_FORM = 50035  # Discord's error for a reply to a message that is gone
UNKNOWN_WEBHOOK = 10015
WEBHOOK_NAME = "Fanyi"
RESERVED_IN_NAMES = re.compile(
    "(?i)(?<=d)(?=iscord)|(?<=c)(?=lyde)|(?<=^e)(?=veryone$)|(?<=^h)(?=ere$)"
)


class Outlet(Protocol):
    """`edit` and `delete` raise NotFound if somebody else has removed the post."""

    async def send(self, message: discord.Message, post: dict[str, Any]) -> int | None: ...
    async def edit(self, posted: int, post: dict[str, Any]) -> None: ...
    async def delete(self, posted: int) -> None: ...


@dataclass(frozen=True)
class ReplyOutlet:
    channel: discord.PartialMessageable

    async def send(self, message: discord.Message, post: dict[str, Any]) -> int | None:
        try:
            return (
                await message.reply(**post, silent=True, suppress_embeds="embed" not in post)
            ).id
        except discord.HTTPException as error:
            if error.code != INVALID_FORM:
                raise
            return None  # the message was deleted meanwhile

    async def edit(self, posted: int, post: dict[str, Any]) -> None:
        reply = await self.channel.fetch_message(posted)
        await reply.edit(**as_edit({"view": None, **post}), suppress="embed" not in post)

    async def delete(self, posted: int) -> None:
        await self.channel.get_partial_message(posted).delete()


class Webhooks:
    """One of our own in each channel. Its token is a credential, so it is asked for, not stored."""

    def __init__(self) -> None:
        self.known: dict[int, discord.Webhook] = {}

    async def of(self, channel: discord.TextChannel) -> discord.Webhook:
        if channel.id not in self.known:
            me = channel.guild.me.id
            found = (
                own
                for own in await channel.webhooks()
                if own.token and own.user and own.user.id == me
            )
            self.known[channel.id] = next(found, None) or await channel.create_webhook(
                name=WEBHOOK_NAME
            )
        return self.known[channel.id]

    def forget(self, channel: int) -> None:
        self.known.pop(channel, None)


@dataclass(frozen=True)
class CopyOutlet:
    channel: discord.TextChannel
    webhooks: Webhooks

    async def send(self, message: discord.Message, post: dict[str, Any]) -> int | None:
        author = message.author
        try:
            sent = await (await self.webhooks.of(self.channel)).send(
                **post,
                username=RESERVED_IN_NAMES.sub("\u200a", author.display_name)[:80],
                avatar_url=author.display_avatar.url,
                allowed_mentions=discord.AllowedMentions.none(),
                wait=True,
            )
        except discord.NotFound as error:
            if error.code != UNKNOWN_WEBHOOK:
                raise
            self.webhooks.forget(self.channel.id)
            raise ConnectionError from None  # it is tried again, with a new one
        return int(sent.id)

    async def edit(self, posted: int, post: dict[str, Any]) -> None:
        edit = as_edit({name: value for name, value in post.items() if name != "suppress_embeds"})
        try:
            webhook = await self.webhooks.of(self.channel)
            await webhook.edit_message(
                posted, **edit, allowed_mentions=discord.AllowedMentions.none()
            )
        except discord.NotFound:
            await self.delete_as_moderator(posted)
            raise

    async def delete(self, posted: int) -> None:
        try:
            await (await self.webhooks.of(self.channel)).delete_message(posted)
        except discord.NotFound:
            await self.delete_as_moderator(posted)
            raise

    async def delete_as_moderator(self, posted: int) -> None:
        """The copy may be there still, from a webhook that somebody has since deleted."""
        self.webhooks.forget(self.channel.id)
        with suppress(discord.NotFound, discord.Forbidden):
            await self.channel.get_partial_message(posted).delete()
