"""The record of the latest retrain, which clients and the trainer share. Every call blocks."""

from enum import StrEnum
from typing import cast

from pydantic import BaseModel

from model.errors import FanyiError
from model.training.request import BUSY, STORING, RetrainRequest
from model.wording import translatable
from worker.queues.connection import TRANSFER_SECONDS, connect, plain_errors
from worker.queues.heartbeats import alive

VERSION = 1
KEY, LEASE_KEY = "fanyi:training", "fanyi:training:lease"
LEASE_SECONDS = 10
NO_TRAINER = translatable("No trainer is running; start one with `fanyi trainer`.")
NO_ROOM = translatable("Redis has no room for the corpus.")

SUBMIT = """
if redis.call('HGET', KEYS[1], 'state') == 'running' then return 0 end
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
LEASE = """
if (redis.call('GET', KEYS[1]) or ARGV[1]) ~= ARGV[1] then return 0 end
redis.call('SET', KEYS[1], ARGV[1], 'EX', ARGV[2])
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
    status: str  # its progress; at the end, the report or the reason for failing
    curve: bytes | None = None


class RetrainClient:
    def __init__(self, url: str) -> None:
        self.redis, self.patient_redis = connect(url), connect(url, TRANSFER_SECONDS)

    @plain_errors(NO_ROOM)
    def submit(self, request: RetrainRequest, corpus: bytes | None) -> None:
        if not alive(self.redis, "trainer"):
            raise FanyiError(NO_TRAINER)
        fields: list[str | bytes] = ["name", request.name, "order", request.model_dump_json()]
        fields += ["state", RetrainState.RUNNING, "status", "waiting for the trainer"]
        fields += [] if corpus is None else ["corpus", corpus]
        if not self.patient_redis.eval(SUBMIT, 1, KEY, VERSION, *fields):
            raise FanyiError(BUSY)

    @plain_errors(NO_ROOM)
    def latest(self) -> RetrainRecord | None:
        names = ["version", "order", "state", "status", "curve"]
        version, request, state, status, curve = cast(list[bytes], self.redis.hmget(KEY, names))
        if version != b"%d" % VERSION:
            return None
        return RetrainRecord(
            request=RetrainRequest.model_validate_json(request),
            state=RetrainState(state.decode()),
            status=status.decode(),
            curve=curve,
        )

    def running(self) -> RetrainRequest | None:
        latest = self.latest()
        return latest.request if latest and latest.state is RetrainState.RUNNING else None

    @plain_errors(NO_ROOM)
    def cancel(self) -> None:
        request, fields = (
            self.running(),
            ["state", RetrainState.CANCELLED, "status", "It was cancelled."],
        )
        if not request or not self.redis.eval(UPDATE, 1, KEY, request.name, STORING, *fields):
            raise FanyiError("No retrain is running, or it is just ending.")

    def corpus(self) -> bytes | None:
        return cast(bytes | None, self.patient_redis.hget(KEY, "corpus"))

    def show(self, request: RetrainRequest, status: str) -> bool:
        """False if the run has been cancelled."""
        return bool(self.redis.eval(UPDATE, 1, KEY, request.name, "", "status", status))

    def end(
        self, request: RetrainRequest, state: RetrainState, status: str, curve: bytes = b""
    ) -> None:
        fields: list[str | bytes] = ["state", state, "status", status, "curve", curve]
        self.redis.eval(UPDATE, 1, KEY, request.name, "", *fields)

    def count_starts(self, change: int) -> int:
        return self.redis.hincrby(KEY, "starts", change)

    def lease(self, trainer: str) -> bool:
        """Takes or renews the right to train. False if another trainer has it."""
        return bool(self.redis.eval(LEASE, 1, LEASE_KEY, trainer, LEASE_SECONDS))
