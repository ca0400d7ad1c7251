"""Brings a message's replies and its copy into line with the message as it now is."""

import asyncio
import logging
import re
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import discord

from bot.access.admission import ChannelError
from bot.access.permissions import Place, check_bot_can_reply
from bot.access.posting import PostingError
from bot.access.rate_limits import MinuteLimit
from bot.access.requester import Requester
from bot.backend import Backend
from bot.channels.copies import MARK, PAIRED, UNTRANSLATED_MARK
from bot.channels.outlets import CopyOutlet, Outlet, ReplyOutlet, Webhooks
from bot.channels.posts import AUTOMATIC, Post, Posts
from bot.storage.replies import NO_REPLY, REMOVED, Replies
from bot.ui.errors import sentence_for
from model.errors import FanyiError
from model.language import Target
from worker.queues.connection import OutageError

log = logging.getLogger(__name__)

COMMAND = re.compile(r"[!/$%?.;+=&-]{1,2}[A-Za-z]|[a-z]{1,3}![a-z]")  # !play, m!help
RECENT_POSTS = 200


class Follower:
    """Only one of a channel's calls may run at a time."""

    def __init__(self, bot: discord.Client, backend: Backend) -> None:
        self.bot, self.backend, self.replies = bot, backend, backend.replies
        self.webhooks, self.error_reports = Webhooks(), MinuteLimit(per_minute=1)
        self.recent: deque[int] = deque(maxlen=RECENT_POSTS)  # hashes of our posts' first lines

    async def look_up(self, user: int, channel: Place) -> Requester:
        server = channel.guild
        return await self.backend.admission.look_up(
            user, server.id, channel, server.preferred_locale
        )

    async def update(self, message: discord.Message, may_post: bool, is_new: bool = False) -> None:
        """`may_post` is whether it may get a reply or a copy that it has not had."""
        channel = message.channel
        assert isinstance(channel, Place)
        requester = await self.look_up(message.author.id, channel)
        wanted = await self.causes_for(message, channel, requester) if may_post else []
        if is_new and not wanted:
            return
        replies = await self.replies.read(channel.id, message.id)
        causes = [] if is_new else list(replies.by_cause)
        causes += [
            new for new in wanted if not any(old.startswith(new) for old in replies.by_cause)
        ]
        if not causes:
            return
        try:
            member = await author_of(message, channel)
        except discord.NotFound:  # who has left can post nothing
            await self.withdraw(channel.id, message.id)
            return
        for cause in causes:
            await self.answer(
                Posts(self.backend, message, channel, requester, member), cause, replies
            )

    async def causes_for(
        self, message: discord.Message, channel: Place, requester: Requester
    ) -> list[str]:
        partner = requester.server.pairs.get(channel.id)
        causes = [f"{PAIRED}{partner.channel}"] if partner else []
        causes += [AUTOMATIC] * (requester.is_automatic and not COMMAND.match(message.content))
        if not causes or message.is_system():
            return []
        if message.author.bot or message.webhook_id:
            return causes if requester.includes_bots and not await self.is_echo(message) else []
        return causes

    async def is_echo(self, message: discord.Message) -> bool:
        """Whether a bot's post is one of ours, or repeats or answers one. Those could loop."""
        text, reference = message.content, message.reference
        if message.author == self.bot.user or MARK in text or UNTRANSLATED_MARK in text:
            return True
        if text and hash(text.partition("\n")[0]) in self.recent:
            return True
        related = filter(None, [message.id, reference.message_id if reference else None])
        return any([await asyncio.to_thread(self.replies.origin, own) for own in related])

    async def flag(
        self, channel: Place, message_id: int, member: discord.Member, target: Target
    ) -> None:
        requester = await self.look_up(member.id, channel)
        replies = await self.replies.read(channel.id, message_id)
        if not requester.is_allowed or {target, AUTOMATIC + target} & replies.by_cause.keys():
            return
        message = None
        async with self.reporting_errors(channel):
            check_bot_can_reply(channel)
            message = await channel.fetch_message(message_id)
        if message and message.author != self.bot.user:
            await self.answer(
                Posts(self.backend, message, channel, requester, member), target, replies
            )

    async def withdraw(self, channel_id: int, message_id: int) -> None:
        replies = await self.replies.read(channel_id, message_id)
        if not replies.by_cause:
            return
        for cause, posted in replies.by_cause.items():
            if posted > NO_REPLY and (outlet := self.outlet(channel_id, cause)):
                with suppress(discord.NotFound):
                    await outlet.delete(posted)
        await self.replies.write(Replies(channel_id, message_id))

    def outlet(self, channel_id: int, cause: str) -> Outlet | None:
        if not cause.startswith(PAIRED):
            return ReplyOutlet(self.bot.get_partial_messageable(channel_id))
        channel = self.bot.get_channel(int(cause.removeprefix(PAIRED)))
        return (
            CopyOutlet(channel, self.webhooks) if isinstance(channel, discord.TextChannel) else None
        )

    async def answer(self, posts: Posts, cause: str, replies: Replies) -> None:
        """Posts, rewrites or removes the one with this cause."""
        old, outlet = replies.by_cause.get(cause, NO_REPLY), self.outlet(replies.channel, cause)
        if old == REMOVED or not outlet:
            return
        post, is_settled = None, False
        try:
            async with self.reporting_errors(posts.channel):
                post, is_settled = await posts.post_for(cause, is_first=not old), True
        except OutageError:
            if old:  # words that their author has taken back must not live on in ours meanwhile
                with suppress(discord.NotFound):
                    await outlet.edit(old, {"content": "…"})
            raise
        posted = await self.publish(outlet, posts.message, post, old)
        had_any = bool(replies.by_cause)
        replies.by_cause.pop(cause, None)
        if posted or (is_settled and cause in list(Target)):
            replies.by_cause[post.cause if post else cause] = posted
        if had_any or replies.by_cause:
            edited = posts.message.edited_at
            replies.edited = edited.timestamp() if edited else 0
            await self.replies.write(replies)

    async def publish(
        self, outlet: Outlet, message: discord.Message, post: Post | None, old: int
    ) -> int:
        if post:
            self.recent.append(hash(post.arguments["content"].partition("\n")[0]))
        if not old:
            return (await outlet.send(message, post.arguments) if post else None) or NO_REPLY
        try:
            await (outlet.edit(old, post.arguments) if post else outlet.delete(old))
        except discord.NotFound:
            return REMOVED
        return old if post else NO_REPLY

    @asynccontextmanager
    async def reporting_errors(self, channel: Place) -> AsyncIterator[None]:
        """Says what went wrong, but once a minute at most for a channel. An outage is raised on."""
        try:
            yield
        except (ChannelError, PostingError):
            pass  # the bot says nothing where it is kept out, nor for somebody who is
        except FanyiError as error:
            if self.error_reports.hit(channel.id):
                log.warning("A message in channel %s was not translated: %s", channel.id, error)
                sentence = sentence_for(error, channel.guild.preferred_locale)
                with suppress(discord.HTTPException):
                    await channel.send(f"-# {sentence}", silent=True)
            if isinstance(error, OutageError):
                raise


async def author_of(message: discord.Message, channel: Place) -> discord.Member | None:
    """A message that was fetched comes without its author's roles."""
    author = message.author
    if author.bot or message.webhook_id:
        return None
    return (
        author
        if isinstance(author, discord.Member)
        else await channel.guild.fetch_member(author.id)
    )
