"""The bot's way to Redis and the workers, which its cogs and buttons share."""

import asyncio
import time
from collections import deque
from typing import Protocol, cast
from weakref import WeakValueDictionary

import discord

from bot.access.admission import Admission
from bot.access.posting import Posting
from bot.access.rate_limits import RateLimits
from bot.access.requester import Requester
from bot.storage.originals import Originals
from bot.storage.preferences import PreferenceStore
from bot.storage.replies import ReplyStore
from bot.storage.suggestions import SuggestionStore
from model.language import Language, Target
from model.text.direction import language_of
from model.text.glossary import Term
from model.text.markup.parser import mask_markup
from model.text.masks import Masks
from model.translation import Translation
from worker.queues.bulk.client import JobClient
from worker.queues.chat.client import ChatClient
from worker.queues.glossaries import GlossaryStore
from worker.queues.memories import MemoryStore

# A server has this many requests on the queue at most, so no other waits behind its backlog.
IN_FLIGHT_PER_SERVER = 4


class Backend:
    def __init__(self, queue: ChatClient, jobs: JobClient) -> None:
        self.queue, self.jobs = queue, jobs
        self.preferences = PreferenceStore(queue.redis)
        self.glossaries = GlossaryStore(queue.redis)
        self.replies = ReplyStore(queue.redis)
        self.memories, self.suggestions = MemoryStore(queue.redis), SuggestionStore(queue.redis)
        self.originals, self.posting = Originals(), Posting()
        settings = jobs.settings
        rate_limits = RateLimits(settings.fanyi_user_per_minute, settings.fanyi_server_per_minute)
        self.admission = Admission(self.preferences, rate_limits)
        self.places: WeakValueDictionary[int, asyncio.Semaphore] = WeakValueDictionary()
        self.latencies: deque[float] = deque(maxlen=200)

    async def glossary(self, requester: Requester) -> tuple[Term, ...]:
        stored = requester.glossary
        return await asyncio.to_thread(self.glossaries.terms, *stored) if stored else ()

    async def translate(
        self, requester: Requester, text: str, target: Target | None
    ) -> Translation:
        start = time.monotonic()
        if not target and requester.script is Target.TRADITIONAL:
            language = language_of(await asyncio.to_thread(mask_markup, text, Masks()))
            target = Target.ENGLISH if language is Language.CHINESE else requester.script
        key = requester.server_id or requester.user_id
        async with self.places.setdefault(key, asyncio.Semaphore(IN_FLIGHT_PER_SERVER)):
            future = self.queue.submit(
                [text], target, server_glossary=requester.glossary, server_memory=requester.memory
            )
            (translation,) = await asyncio.wrap_future(future)
        self.latencies.append(time.monotonic() - start)
        return translation


class HasBackend(Protocol):
    backend: Backend


def backend_of(interaction: discord.Interaction) -> Backend:
    """For buttons, which discord.py builds from their ids alone."""
    return cast(HasBackend, interaction.client).backend
