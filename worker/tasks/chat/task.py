"""What a worker does with a request."""

import logging

from pydantic import ValidationError
from redis import Redis, RedisError

from model.errors import FanyiError
from model.wording import translatable
from worker.queues.chat.messages import (
    REPLY_SECONDS,
    ChatReply,
    ChatRequest,
    deliveries_key,
    replies_key,
    request_key,
)
from worker.tasks.chat.batcher import Batcher

log = logging.getLogger(__name__)

MAX_DELIVERIES = 2
COUNT_SECONDS = 150  # longer than any client waits
FAILED = translatable("Something went wrong while translating that text.")


def translate(request_id: str, redis: Redis, batcher: Batcher) -> None:
    """Raises nothing, since Celery would log the error's message, and that may quote the text."""
    key, count = request_key(request_id), deliveries_key(request_id)
    try:
        stored = redis.get(key)
        if not isinstance(stored, bytes):
            return  # nobody waits for it any more
        request = ChatRequest.model_validate_json(stored)
        with redis.pipeline(transaction=False) as pipeline:
            pipeline.incr(count)
            pipeline.expire(count, COUNT_SECONDS)
            deliveries, _ = pipeline.execute()
        if deliveries > MAX_DELIVERIES:  # it may be what killed those workers
            log.warning("Request %s is given up", request_id)
            reply: ChatReply | None = ChatReply(request_id=request_id, error=FAILED)
        else:
            reply = answer(request_id, request, redis, batcher)
        if reply:
            replies = replies_key(request.client_id)
            with redis.pipeline() as pipeline:
                pipeline.rpush(replies, reply.model_dump_json())
                pipeline.expire(replies, REPLY_SECONDS)
                pipeline.delete(key, count)
                pipeline.execute()
    except (RedisError, ValidationError):
        log.exception("Request %s could not be answered", request_id)


def answer(
    request_id: str, request: ChatRequest, redis: Redis, batcher: Batcher
) -> ChatReply | None:
    try:
        translations = batcher.translate(
            request.requests(), still_wanted=lambda: bool(redis.exists(request_key(request_id)))
        )
    except FanyiError as error:
        return ChatReply(request_id=request_id, error=str(error))
    except Exception:
        log.exception("Request %s failed", request_id)
        return ChatReply(request_id=request_id, error=FAILED)
    return (
        None
        if translations is None
        else ChatReply(request_id=request_id, translations=translations)
    )
