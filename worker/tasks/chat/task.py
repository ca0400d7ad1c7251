"""What a worker does with a request."""

import logging
import time

from redis import Redis, RedisError

from model.errors import FanyiError
from model.pipeline.translator import compile_glossary
from model.translation import Request, Translation
from model.wording import phrase
from worker.queues.chat.messages import (
    FAILED,
    REPLY_SECONDS,
    ChatReply,
    ChatRequest,
    holders_key,
    replies_key,
    request_key,
)
from worker.queues.glossaries import GlossaryStore
from worker.queues.heartbeats import HAS_DIED, process_name
from worker.queues.memories import MemoryStore
from worker.tasks.chat.batcher import Batcher

log = logging.getLogger(__name__)

MAX_DEATHS = 2
HOLDERS_SECONDS = 150  # longer than any client waits
POLL_SECONDS = 0.5

# Gives the request and how many workers have died on it; 'held' while a living one has it.
TAKE = """
local request = redis.call('GET', KEYS[1])
if not request then return end
local holders = redis.call('SMEMBERS', KEYS[2])
for _, holder in ipairs(holders) do
  if not has_died('worker', holder) then return 'held' end
end
redis.call('SADD', KEYS[2], ARGV[1])
redis.call('EXPIRE', KEYS[2], ARGV[2])
return { request, #holders }
"""


class ChatTask:
    """Runs on many threads at once."""

    def __init__(self, redis: Redis, batcher: Batcher) -> None:
        self.redis, self.batcher, self.glossaries = redis, batcher, GlossaryStore(redis)
        self.memories = MemoryStore(redis)
        self.take = redis.register_script(HAS_DIED + TAKE)

    def __call__(self, request_id: str) -> None:
        keys = request_key(request_id), holders_key(request_id)
        try:
            # Celery also delivers again what is only slow. This copy then stands by, to take over.
            while (taken := self.take(keys, [process_name(), HOLDERS_SECONDS])) == b"held":
                time.sleep(POLL_SECONDS)
            if not taken:
                return  # it is answered, or nobody waits for it any more
            request, deaths = ChatRequest.model_validate_json(taken[0]), taken[1]
            if reply := self.answer(request_id, request, deaths):
                replies = replies_key(request.client_id)
                with self.redis.pipeline() as pipeline:
                    pipeline.rpush(replies, reply.model_dump_json())
                    pipeline.expire(replies, REPLY_SECONDS)
                    pipeline.delete(*keys)
                    pipeline.execute()
        except (RedisError, ValueError):
            log.exception("Request %s could not be answered", request_id)

    def answer(self, request_id: str, request: ChatRequest, deaths: int) -> ChatReply | None:
        if deaths >= MAX_DEATHS:  # it may be what killed those workers
            log.warning("Request %s is given up", request_id)
            return ChatReply(request_id=request_id, error=phrase(FAILED))
        try:
            found = self.translate(request_id, request)
        except FanyiError as error:
            return ChatReply(request_id=request_id, error=error.phrase)
        except Exception:
            log.exception("Request %s failed", request_id)
            return ChatReply(request_id=request_id, error=phrase(FAILED))
        return None if found is None else ChatReply(request_id=request_id, translations=found)

    def translate(self, request_id: str, request: ChatRequest) -> list[Translation] | None:
        stored = request.server_glossary
        terms = self.glossaries.terms(*stored) if stored else request.glossary
        compile_glossary(terms)  # here, since a large one would hold up the batcher's thread
        server, memory = request.server_memory, request.memory
        if server:
            memory = self.memories.entries_for(server, request.texts) + memory
        return self.batcher.translate(
            [Request(text, request.target, terms, memory) for text in request.texts],
            still_wanted=lambda: bool(self.redis.exists(request_key(request_id))),
        )
