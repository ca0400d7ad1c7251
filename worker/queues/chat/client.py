"""Puts requests on the queue and waits for their replies, for the bot and the command line."""

import json
import logging
import threading
import time
import uuid
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Self, cast

from pydantic import ValidationError
from redis import RedisError
from redis.exceptions import OutOfMemoryError

from model.errors import FanyiError
from model.language import Target
from model.text.glossary import Term
from model.text.memory.entries import MemoryEntry
from model.translation import Translation
from model.wording import Phrase, translatable
from worker.queues.app import BROKER_ERRORS, CHAT, create_app
from worker.queues.chat.messages import (
    FAILED,
    REQUEST_LEASE_SECONDS,
    ChatReply,
    ChatRequest,
    replies_key,
    request_key,
)
from worker.queues.connection import REDIS_DOWN, OutageError, connect
from worker.queues.glossaries import GlossaryRevision
from worker.queues.heartbeats import alive

log = logging.getLogger(__name__)

NO_WORKER = translatable("No translation worker is running; please try again shortly.")
QUEUE_FULL = translatable("The translation queue is full; please try again shortly.")
TOO_SLOW = translatable("The translation took too long and was dropped; please try again shortly.")
SHUTTING_DOWN = translatable("Fanyi is shutting down; please try again shortly.")
PASSING = (NO_WORKER, QUEUE_FULL, TOO_SLOW, SHUTTING_DOWN, REDIS_DOWN)

POLL_SECONDS = 0.5  # under the socket timeout
SILENCE_SECONDS = 5
PATIENCE_SECONDS = 120


@dataclass
class Pending:
    result: Future[list[Translation]] = field(default_factory=Future)
    since: float = field(default_factory=time.monotonic)


class ChatClient:
    """Use it in a `with` block. No call blocks; failures arrive as FanyiError in the future."""

    def __init__(self, url: str, queue_limit: int) -> None:
        self.redis, self.app, self.queue_limit = connect(url), create_app(url, CHAT), queue_limit
        self.url = url
        self.id = uuid.uuid4().hex
        self.pending: dict[str, Pending] = {}
        self.abandoned: list[str] = []
        self.last_contact = time.monotonic()
        self.closed = threading.Event()
        # One sender, so that requests keep their order and the queue limit holds.
        self.sender = ThreadPoolExecutor(1, "queue-sender")

    def __enter__(self) -> Self:
        for loop in (self.read_replies, self.watch_clock):
            threading.Thread(target=loop, name=loop.__name__, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.closed.set()
        self.fail_all(SHUTTING_DOWN)
        self.sender.shutdown(cancel_futures=True)
        with suppress(RedisError):
            self.drop_abandoned()
        self.app.close()

    def submit(
        self,
        texts: Sequence[str],
        target: Target | None,
        glossary: tuple[Term, ...] = (),
        server_glossary: GlossaryRevision | None = None,
        memory: tuple[MemoryEntry, ...] = (),
        server_memory: int | None = None,
    ) -> Future[list[Translation]]:
        request = ChatRequest(
            client_id=self.id,
            texts=list(texts),
            target=target,
            glossary=glossary,
            server_glossary=server_glossary,
            memory=memory,
            server_memory=server_memory,
        )
        request_id, pending, content = uuid.uuid4().hex, Pending(), request.model_dump_json()
        self.pending[request_id] = pending
        self.sender.submit(self.send, request_id, content)
        return pending.result

    def send(self, request_id: str, content: str) -> None:
        if request_id not in self.pending:
            return
        try:
            if not alive(self.redis, "worker"):
                self.fail(request_id, NO_WORKER)
            elif self.redis.llen(CHAT.name) >= self.queue_limit:
                self.fail(request_id, QUEUE_FULL)
            else:
                self.redis.set(request_key(request_id), content, ex=REQUEST_LEASE_SECONDS)
                self.app.send_task(CHAT.task, [request_id], ignore_result=True)
        except OutOfMemoryError:
            self.fail(request_id, QUEUE_FULL)
        except BROKER_ERRORS:
            self.fail(request_id, REDIS_DOWN)

    def read_replies(self) -> None:
        next_check = 0.0
        while not self.closed.is_set():
            try:
                popped = self.redis.blpop([replies_key(self.id)], POLL_SECONDS)
                self.last_contact = time.monotonic()
                if popped:
                    self.deliver(cast(list[bytes], popped)[1])
                if time.monotonic() >= next_check:
                    next_check = time.monotonic() + POLL_SECONDS
                    self.drop_abandoned()
                    self.check_on_pending()
            except RedisError:
                self.fail_all(REDIS_DOWN)
                self.closed.wait(POLL_SECONDS)
            except Exception:  # this thread must outlive anything that it reads
                log.exception("A reply could not be delivered")

    def check_on_pending(self) -> None:
        """Renews the leases, and gives up if the last worker has gone."""
        if not self.pending:
            return
        with self.redis.pipeline(transaction=False) as pipeline:
            for request_id in list(self.pending):
                pipeline.expire(request_key(request_id), REQUEST_LEASE_SECONDS)
            pipeline.execute()
        # A worker that shuts down sends its last replies first, so they are looked for second.
        if not alive(self.redis, "worker") and not self.redis.exists(replies_key(self.id)):
            self.fail_all(NO_WORKER)

    def watch_clock(self) -> None:
        """Does no I/O, so it keeps time even while the other threads hang, say on a DNS lookup."""
        while not self.closed.wait(POLL_SECONDS):
            now = time.monotonic()
            for request_id, pending in list(self.pending.items()):
                if now - max(pending.since, self.last_contact) > SILENCE_SECONDS:
                    self.fail(request_id, REDIS_DOWN)
                elif now - pending.since > PATIENCE_SECONDS or pending.result.cancelled():
                    self.fail(request_id, TOO_SLOW)

    def deliver(self, content: bytes) -> None:
        try:
            reply = ChatReply.model_validate_json(content)
        except ValidationError:  # as from a worker of another release
            log.exception("A reply could not be read")
            self.fail(json.loads(content)["request_id"], FAILED)
            return
        if reply.error:
            self.fail(reply.request_id, reply.error)
        elif result := self.claim(reply.request_id):
            result.set_result(reply.translations)

    def fail(self, request_id: str, reason: str | Phrase) -> None:
        if request_id in self.pending:
            self.abandoned.append(request_key(request_id))
        if result := self.claim(request_id):
            result.set_exception((OutageError if reason in PASSING else FanyiError)(reason))

    def fail_all(self, reason: str) -> None:
        for request_id in list(self.pending):
            self.fail(request_id, reason)

    def claim(self, request_id: str) -> Future[list[Translation]] | None:
        """Only the first thread to ask gets the future, and none does if its owner cancelled it."""
        pending = self.pending.pop(request_id, None)
        return pending.result if pending and pending.result.set_running_or_notify_cancel() else None

    def drop_abandoned(self) -> None:
        keys, self.abandoned = self.abandoned, []
        if keys:  # if this fails, their leases run out
            self.redis.delete(*keys)
