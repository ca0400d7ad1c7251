"""The retrain queue, and the record of the latest retrain. Every call blocks."""

from contextlib import suppress
from enum import StrEnum
from typing import cast

from pydantic import BaseModel
from redis.lock import Lock

from model.errors import FanyiError
from model.training.request import BUSY, STORING, RetrainRequest
from model.wording import Phrase, phrase, translatable
from worker.queues.app import BROKER_ERRORS, RETRAIN, create_app
from worker.queues.connection import TRANSFER_SECONDS, connect, plain_errors
from worker.queues.heartbeats import alive
from worker.queues.phrases import PHRASE_JSON

VERSION = 2
KEY, LOCK_KEY = "fanyi:training", "fanyi:training:lease"
LOCK_SECONDS = 20
NO_TRAINER = translatable("No trainer is running; start one with `fanyi trainer`.")
NO_ROOM = translatable("Redis has no room for the corpus.")

# ARGV: the version, then fields, `automatic` first. An automatic run gives way to any other.
SUBMIT = """
local state, automatic = unpack(redis.call('HMGET', KEYS[1], 'state', 'automatic'))
if state == 'running' and not (automatic == 'True' and ARGV[3] == 'False') then return 0 end
redis.call('HSET', KEYS[1], 'version', ARGV[1]) -- first, since Redis may be too full to write
redis.call('DEL', KEYS[1])
return redis.call('HSET', KEYS[1], 'version', unpack(ARGV))
"""
# Changes the run named in ARGV[1], if it is still running and its status is not ARGV[2].
UPDATE = """
local name, state, status = unpack(redis.call('HMGET', KEYS[1], 'name', 'state', 'status'))
if name ~= ARGV[1] or state ~= 'running' or status == ARGV[2] then return 0 end
if ARGV[3] == 'state' then redis.call('HDEL', KEYS[1], 'corpus') end
redis.call('HSET', KEYS[1], unpack(ARGV, 3))
return 1
"""


class RetrainState(StrEnum):
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


class RetrainRecord(BaseModel, frozen=True):
    request: RetrainRequest
    state: RetrainState
    status: Phrase  # its progress; at the end, the report or the reason for failing
    curve: bytes | None = None


class RetrainClient:
    def __init__(self, url: str) -> None:
        self.redis, self.patient_redis = connect(url), connect(url, TRANSFER_SECONDS)
        self.app = create_app(url, RETRAIN)

    @plain_errors(NO_ROOM)
    def submit(self, request: RetrainRequest, corpus: bytes | None) -> None:
        if not alive(self.redis, "trainer"):
            raise FanyiError(NO_TRAINER)
        status = PHRASE_JSON.dump_json(phrase("waiting for the trainer"))
        fields: list[str | bytes] = ["automatic", str(request.is_automatic), "name", request.name]
        fields += ["order", request.model_dump_json()]
        fields += ["state", RetrainState.RUNNING, "status", status]
        fields += [] if corpus is None else ["corpus", corpus]
        if not self.patient_redis.eval(SUBMIT, 1, KEY, VERSION, *fields):
            raise FanyiError(BUSY)
        with suppress(*BROKER_ERRORS):  # a sweep queues it later
            self.send(request)

    def send(self, request: RetrainRequest) -> None:
        self.app.send_task(RETRAIN.task, [request.name], ignore_result=True)

    def sweep(self) -> None:
        """Queues the retrain again if its task was lost, or its trainer has gone."""
        if (request := self.running()) and not self.redis.exists(LOCK_KEY, RETRAIN.name):
            self.send(request)

    @plain_errors(NO_ROOM)
    def latest(self) -> RetrainRecord | None:
        names = ["version", "order", "state", "status", "curve"]
        version, request, state, status, curve = cast(list[bytes], self.redis.hmget(KEY, names))
        if version not in (b"1", b"%d" % VERSION):
            return None
        return RetrainRecord(
            request=RetrainRequest.model_validate_json(request),
            state=RetrainState(state.decode()),
            # Version 1 has it as English text.
            status=phrase(status.decode())
            if version == b"1"
            else PHRASE_JSON.validate_json(status),
            curve=curve or None,
        )

    def running(self) -> RetrainRequest | None:
        latest = self.latest()
        return latest.request if latest and latest.state is RetrainState.RUNNING else None

    @plain_errors(NO_ROOM)
    def cancel(self) -> None:
        request, status = self.running(), phrase("It was cancelled.")
        storing = PHRASE_JSON.dump_json(phrase(STORING))
        if not request or not self.update(
            request, status, "state", RetrainState.CANCELLED, unless=storing
        ):
            raise FanyiError("No retrain is running, or it is just ending.")

    def corpus(self) -> bytes | None:
        return cast(bytes | None, self.patient_redis.hget(KEY, "corpus"))

    def update(
        self, request: RetrainRequest, status: Phrase, *fields: str | bytes, unless: bytes = b""
    ) -> bool:
        """False if that retrain no longer runs, or its stored status is `unless`."""
        fields += ("version", str(VERSION), "status", PHRASE_JSON.dump_json(status))
        return bool(self.redis.eval(UPDATE, 1, KEY, request.name, unless, *fields))

    def end(
        self, request: RetrainRequest, state: RetrainState, status: Phrase, curve: bytes = b""
    ) -> None:
        self.update(request, status, "state", state, "curve", curve)

    def count_starts(self, change: int) -> int:
        return self.redis.hincrby(KEY, "starts", change)

    def lock(self) -> Lock:
        """The right to train, which one trainer has at a time."""
        return Lock(self.redis, LOCK_KEY, LOCK_SECONDS, blocking=False, thread_local=False)
