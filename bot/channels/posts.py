"""Decides what is posted for a message, for each cause: a flag, an automatic channel or a pair."""

import asyncio
from dataclasses import dataclass, replace
from typing import Any

import discord

from bot.access.admission import ChannelError
from bot.access.pairing import check_may_copy
from bot.access.permissions import Place, check_bot_can_reply
from bot.access.posting import Poster
from bot.access.requester import Requester
from bot.backend import Backend
from bot.channels.copies import PAIRED, copy_of
from bot.locale.catalogue import say
from bot.storage.preferences import Preferences
from bot.ui.buttons.actions import Buttons
from bot.ui.reading import text_of
from bot.ui.rendering import Rendered, rendered
from bot.ui.showing import with_buttons
from model.errors import FanyiError
from model.language import Language, Target
from model.text.markup.parser import mask_markup
from model.text.masks import Masks
from model.text.script import LETTER
from model.translation import Translation
from worker.queues.connection import OutageError

AUTOMATIC = "auto:"  # a reply's cause is a Target for a flag, or this and the Target it got


@dataclass(frozen=True)
class Post:
    cause: str
    arguments: dict[str, Any]


@dataclass(frozen=True)
class Posts:
    backend: Backend
    message: discord.Message
    channel: Place
    requester: Requester
    member: discord.Member | None  # for whom it is posted; None for a bot's or a feed's message

    async def post_for(self, cause: str, is_first: bool) -> Post | None:
        """None if there is nothing to say."""
        if cause.startswith(PAIRED):
            return await self.copy(cause, is_first)
        is_flag = not cause.startswith(AUTOMATIC)
        text = await asyncio.to_thread(text_of, self.message, with_previews=is_flag)
        await self.check(self.channel)
        if not (translation := await self.translate(text, Target(cause) if is_flag else None)):
            return None
        shown = rendered(translation, self.requester.locale)
        await self.check(self.channel, shown.text, is_new=is_flag and is_first)
        buttons = Buttons(translation.target, "", can_fix=True)
        cause = cause if is_flag else AUTOMATIC + translation.target
        return Post(cause, with_buttons(shown, buttons, self.requester.locale))

    async def check(self, channel: Place, text: str = "", is_new: bool = False) -> None:
        if self.member:
            await self.backend.posting.check(
                Poster.in_channel(self.member, channel), text, (), is_new
            )

    async def translate(self, text: str, target: Target | None) -> Translation | None:
        if not LETTER.search(await asyncio.to_thread(mask_markup, text, Masks())):
            return None
        check_bot_can_reply(self.channel)
        self.backend.admission.check(self.requester, len(text))
        translation = await self.backend.translate(self.for_all, text, target)
        return None if translation.unchanged else translation

    @property
    def for_all(self) -> Requester:
        """The post is for the others, so the server's script counts and not the author's."""
        return replace(self.requester, user=Preferences())

    async def copy(self, cause: str, is_first: bool) -> Post | None:
        partner, source = self.requester.server.pairs.get(self.channel.id), self.channel
        destination = source.guild.get_channel(int(cause.removeprefix(PAIRED)))
        if not isinstance(source, discord.TextChannel) or not isinstance(
            destination, discord.TextChannel
        ):
            return None
        if not partner or partner.channel != destination.id:
            return None
        try:  # the permissions may have changed since the two were paired
            check_may_copy(source, destination)
        except ChannelError:
            raise FanyiError(
                "This channel's messages are not copied: its pair now has other readers."
            ) from None
        check_bot_can_reply(destination, "manage_webhooks")
        await self.check(destination)
        text = await asyncio.to_thread(text_of, self.message, with_previews=False)
        target = self.for_all.script if partner.language is Language.CHINESE else Target.ENGLISH
        shown, translation = Rendered(text), None
        try:
            if translation := await self.translate(text, target):
                shown = rendered(translation, self.requester.locale)
        except FanyiError as error:  # a hole in a conversation is worse than an untranslated line
            if isinstance(error, OutageError) or not self.member:
                raise
            shown = Rendered(text, say(self.requester.locale, error.phrase))
        is_slower = destination.slowmode_delay > source.slowmode_delay
        await self.check(destination, shown.text, is_new=is_first and is_slower)
        permissions = destination.permissions_for(self.member or source.guild.me)
        arguments = await copy_of(
            self.message, shown, bool(translation), destination, permissions, self.backend.replies
        )
        return Post(cause, arguments)
