"""Who is asking, and the settings that hold for them."""

from dataclasses import dataclass

import discord

from bot.storage.preferences import Preferences
from model.language import Target
from worker.queues.glossaries import GlossaryRevision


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
    def own_language(self) -> Target:
        """Chinese for somebody whose Discord is in it, or who has chosen a script."""
        reads_chinese = self.user.script or self.locale.value.startswith("zh")
        return self.script if reads_chinese else Target.ENGLISH

    @property
    def private(self) -> bool:
        return bool(self.server.private if self.user.private is None else self.user.private)

    @property
    def glossary(self) -> GlossaryRevision | None:
        if self.server_id and self.server.revision:
            return GlossaryRevision(self.server_id, self.server.revision)
        return None

    @property
    def memory(self) -> int | None:
        """The server, if it has ever had a memory."""
        return self.server_id if self.server.memory_revision else None

    @property
    def includes_bots(self) -> bool:
        return bool(self.channel_ids & self.server.with_bots)

    @property
    def is_automatic(self) -> bool:
        return bool(self.channel_ids & self.server.automatic)

    @property
    def is_allowed(self) -> bool:
        allowed = self.server.allowed
        chosen = allowed | self.server.automatic | self.server.pairs.keys()
        return not allowed or bool(self.channel_ids & chosen)
