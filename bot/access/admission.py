"""What every request passes through: the settings, the limits, the glossary, then the queue."""

import asyncio
import time
from collections import deque
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

import discord

from bot.access.rate_limits import RateLimits
from bot.storage.preferences import Preferences, Records
from model.errors import FanyiError
from model.language import Language, Target
from model.text.glossary import Term
from model.text.markup import mask_markup
from model.text.masks import Masks
from model.text.script import language_of
from model.translation import Translation
from worker.queues.chat.client import ChatClient
from worker.settings import Settings

# A server has this many requests on the queue at most, so no other waits behind its backlog.
IN_FLIGHT_PER_SERVER = 4
LISTED_CHANNELS = 10


@dataclass(frozen=True)
class Requester:
    """Somebody in some channel, and the settings that hold for them there."""

    user_id: int
    server_id: int | None
    channel_ids: frozenset[int]  # a thread counts as its parent too
    locale: discord.Locale
    server: Preferences
    user: Preferences

    @property
    def script(self) -> Target:
        in_taiwan = self.locale is discord.Locale.taiwan_chinese
        by_locale = Target.TRADITIONAL if in_taiwan else Target.SIMPLIFIED
        return self.user.script or self.server.script or by_locale

    @property
    def private(self) -> bool:
        return bool(self.server.private if self.user.private is None else self.user.private)

    @property
    def is_automatic(self) -> bool:
        return bool(self.channel_ids & self.server.automatic)

    @property
    def is_allowed(self) -> bool:
        allowed = self.server.allowed
        return not allowed or bool(self.channel_ids & allowed) or self.is_automatic


def mentions(channels: frozenset[int]) -> str:
    listed = " ".join(f"<#{channel}>" for channel in sorted(channels)[:LISTED_CHANNELS])
    return listed + " …" * (len(channels) > LISTED_CHANNELS)


class ChannelError(FanyiError):
    """Its sentence holds channel mentions, and nothing that a user wrote."""


class Desk:
    def __init__(self, queue: ChatClient, settings: Settings) -> None:
        self.queue, self.records = queue, Records(queue.redis)
        self.rate_limits = RateLimits(
            settings.fanyi_user_per_minute, settings.fanyi_server_per_minute
        )
        self.places: WeakValueDictionary[int, asyncio.Semaphore] = WeakValueDictionary()
        self.latencies: deque[float] = deque(maxlen=200)
        self.answering: set[asyncio.Task[Any]] = set()

    def hold_shutdown(self) -> None:
        """Until the calling task ends, or that person would be left looking at "thinking…"."""
        if task := asyncio.current_task():
            self.answering.add(task)
            task.add_done_callback(self.answering.discard)

    async def look_up(
        self, user: int, server: int | None, channel: Any, locale: discord.Locale
    ) -> Requester:
        channels = {getattr(channel, name, 0) for name in ("id", "parent_id")} - {0}
        choices = await asyncio.to_thread(self.records.choices, server, user)
        return Requester(user, server, frozenset(channels), locale, *choices)

    async def requester(self, interaction: discord.Interaction) -> Requester:
        user, server = interaction.user.id, interaction.guild_id
        return await self.look_up(user, server, interaction.channel, interaction.locale)

    async def admit(self, interaction: discord.Interaction, characters: int = 0) -> Requester:
        """Call it before deferring, so that a refusal is private."""
        self.hold_shutdown()
        requester = await self.requester(interaction)
        if not requester.is_allowed:
            raise ChannelError(
                f"In this server, Fanyi works in {mentions(requester.server.allowed)}."
            )
        self.rate_limits.charge(requester.user_id, requester.server_id, characters)
        return requester

    async def glossary(self, requester: Requester) -> tuple[Term, ...]:
        if not requester.server_id or not requester.server.revision:
            return ()
        return await asyncio.to_thread(
            self.records.glossary, requester.server_id, requester.server.revision
        )

    async def translate(
        self, requester: Requester, text: str, target: Target | None
    ) -> Translation:
        start, glossary = time.monotonic(), await self.glossary(requester)
        if not target and requester.script is Target.TRADITIONAL:
            language = language_of(await asyncio.to_thread(mask_markup, text, Masks()))
            target = Target.ENGLISH if language is Language.CHINESE else requester.script
        key = requester.server_id or requester.user_id
        async with self.places.setdefault(key, asyncio.Semaphore(IN_FLIGHT_PER_SERVER)):
            (translation,) = await asyncio.wrap_future(self.queue.submit([text], target, glossary))
        self.latencies.append(time.monotonic() - start)
        return translation
