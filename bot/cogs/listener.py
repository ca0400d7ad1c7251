"""Automatic channels and flag reactions: replies that follow the message they translate."""

import asyncio
import logging
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from weakref import WeakValueDictionary

import discord
from discord.ext import commands

from bot.access.admission import ChannelError
from bot.access.permissions import check_bot_can_reply, missing, to_post_in
from bot.access.rate_limits import MinuteLimit
from bot.access.requester import Requester
from bot.backend import Backend
from bot.storage.preferences import Preferences
from bot.ui.errors import sentence_for
from bot.ui.reading import text_of
from bot.ui.rendering import Rendered
from bot.ui.reply_buttons import with_notice
from model.errors import FanyiError
from model.language import Target
from model.text.markup.parser import mask_markup
from model.text.masks import Masks
from model.text.script import LETTER

log = logging.getLogger(__name__)

FLAGS = {
    "🇨🇳": Target.SIMPLIFIED,
    "🇹🇼": Target.TRADITIONAL,
    "🇬🇧": Target.ENGLISH,
    "🇺🇸": Target.ENGLISH,
}
AUTOMATIC = "auto:"  # a reply's cause is a Target for a flag, or this and the Target it got
NO_REPLY = 0  # remembered when there was nothing to say, so that more flags ask no more
INVALID_FORM = 50035  # Discord's error for a reply to a message that is gone
COMMAND = re.compile(r"[!/$%?.;+=&-]{1,2}[A-Za-z]|[a-z]{1,3}![a-z]")  # !play, m!help

Place = discord.TextChannel | discord.VoiceChannel | discord.StageChannel | discord.Thread


def is_chat(message: discord.Message) -> bool:
    """Not from a bot, so never from us: replies can't loop."""
    from_person = not (message.author.bot or message.webhook_id or message.is_system())
    return from_person and not COMMAND.match(message.content)


class ListenerCog(commands.Cog):
    def __init__(self, bot: discord.Client, backend: Backend) -> None:
        self.bot, self.backend, self.replies = bot, backend, backend.replies
        self.locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self.error_reports = MinuteLimit(per_minute=1)

    @asynccontextmanager
    async def in_order(self, channel_id: int) -> AsyncIterator[None]:
        """A channel's events go one by one. Enter before any await, to keep their order."""
        self.backend.admission.hold_shutdown()
        async with self.locks.setdefault(channel_id, asyncio.Lock()):
            # A failure out here is about a message that may be none of our business.
            with suppress(FanyiError, discord.NotFound, discord.Forbidden):
                yield

    async def look_up(self, user: int, channel: Place) -> Requester:
        server = channel.guild
        return await self.backend.admission.look_up(
            user, server.id, channel, server.preferred_locale
        )

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        if isinstance(message.channel, Place) and is_chat(message):
            async with self.in_order(message.channel.id):
                requester = await self.look_up(message.author.id, message.channel)
                if requester.is_automatic:
                    await self.answer(message, requester, AUTOMATIC, {})

    @commands.Cog.listener()
    async def on_raw_reaction_add(self, event: discord.RawReactionActionEvent) -> None:
        target, channel = FLAGS.get(str(event.emoji)), self.bot.get_channel(event.channel_id)
        if not target or not isinstance(channel, Place) or not event.member or event.member.bot:
            return
        # Or a reaction would be a way to post in a read-only channel.
        if missing(channel.permissions_for(event.member), to_post_in(channel)):
            return
        async with self.in_order(channel.id):
            requester = await self.look_up(event.user_id, channel)
            replies = await asyncio.to_thread(self.replies.read, event.message_id)
            if not requester.is_allowed or {target, AUTOMATIC + target} & replies.keys():
                return
            async with self.reporting_errors(channel):
                check_bot_can_reply(channel)
                message = await channel.fetch_message(event.message_id)
                if message.author != self.bot.user:
                    await self.answer(message, requester, target, replies)

    @commands.Cog.listener()
    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        message = event.message
        # A link's preview arrives as an edit too, but with no time.
        if not isinstance(message.channel, Place) or not message.edited_at:
            return
        if message.author == self.bot.user:
            return
        async with self.in_order(message.channel.id):
            requester = await self.look_up(message.author.id, message.channel)
            replies = await asyncio.to_thread(self.replies.read, message.id)
            for cause in list(replies):
                await self.answer(message, requester, cause, replies)
            if not replies and requester.is_automatic and is_chat(message):
                await self.answer(message, requester, AUTOMATIC, replies)

    @commands.Cog.listener()
    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        await self.withdraw(event.channel_id, {event.message_id})

    @commands.Cog.listener()
    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        await self.withdraw(event.channel_id, event.message_ids)

    async def withdraw(self, channel_id: int, messages: set[int]) -> None:
        async with self.in_order(channel_id):
            for message in messages:
                if replies := await asyncio.to_thread(self.replies.read, message):
                    for reply in replies.values():
                        await self.delete(channel_id, reply)
                    await asyncio.to_thread(self.replies.write, message, {})

    async def delete(self, channel_id: int, reply: int) -> None:
        if reply != NO_REPLY:
            with suppress(discord.NotFound):
                await (
                    self.bot.get_partial_messageable(channel_id).get_partial_message(reply).delete()
                )

    @asynccontextmanager
    async def reporting_errors(self, channel: Place) -> AsyncIterator[None]:
        """Says what went wrong, but once a minute at most for a channel."""
        try:
            yield
        except ChannelError:
            pass  # the bot says nothing in a channel that it is kept out of
        except FanyiError as error:
            if not self.error_reports.hit(channel.id):
                return
            log.warning("A message in channel %s was not translated: %s", channel.id, error)
            sentence = sentence_for(error, channel.guild.preferred_locale)
            await channel.send(f"-# {sentence}", silent=True)

    async def answer(
        self, message: discord.Message, requester: Requester, cause: str, replies: dict[str, int]
    ) -> None:
        """Posts, rewrites or removes the reply with this cause, and updates `replies`."""
        assert isinstance(message.channel, Place)
        automatic, old = cause.startswith(AUTOMATIC), replies.pop(cause, NO_REPLY)
        text = message.content if automatic else await asyncio.to_thread(text_of, message)
        reply = NO_REPLY
        async with self.reporting_errors(message.channel):
            if LETTER.search(await asyncio.to_thread(mask_markup, text, Masks())):
                check_bot_can_reply(message.channel)
                self.backend.admission.check(requester, len(text))
                # The reply is for the others, so the server's script counts and not the author's.
                for_all = replace(requester, user=Preferences())
                result = await self.backend.translate(
                    for_all, text, None if automatic else Target(cause)
                )
                if not result.unchanged:
                    reply = await self.show(message, with_notice(result, requester.locale), old)
                    cause = AUTOMATIC + result.target if automatic else cause
            if reply or not automatic:
                replies[cause] = reply
        if not reply:  # words that their author has taken back must not live on in ours
            await self.delete(message.channel.id, old)
        if replies or old:
            await asyncio.to_thread(self.replies.write, message.id, replies)

    async def show(self, message: discord.Message, shown: Rendered, old: int) -> int:
        arguments, no_previews = shown.arguments(), shown.form != "embed"
        if old == NO_REPLY:
            try:
                sent = await message.reply(**arguments, silent=True, suppress_embeds=no_previews)
            except discord.HTTPException as error:
                if error.code != INVALID_FORM:
                    raise
                return NO_REPLY  # the message was deleted meanwhile
            return sent.id
        files = [arguments.pop("file")] if "file" in arguments else []
        with suppress(discord.NotFound):  # a moderator removed it, so it stays removed
            reply = await message.channel.fetch_message(old)
            await reply.edit(
                content=arguments["content"],
                embed=arguments.get("embed"),
                attachments=files,
                suppress=no_previews,
            )
        return old
