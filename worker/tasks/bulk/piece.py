"""A worker's side of the ledger: one piece of a job, from its beginning to its result."""

import json
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar, cast

from redis import exceptions

from model.text.glossary import Term
from model.text.memory.entries import MemoryEntry
from model.wording import Phrase
from worker.queues.bulk.job import Inputs, Job, JobState, Plan
from worker.queues.bulk.ledger import Ledger, job_key
from worker.queues.heartbeats import beat, process_name
from worker.queues.memories import MemoryStore
from worker.queues.phrases import PHRASE_JSON
from worker.tasks.bulk.plan import Chunk
from worker.tasks.bulk.work import Outcome, Result

PLAN, ASSEMBLY = "plan", "assembly"  # the other pieces are named by their chunks' numbers
TIME_LIMIT_SECONDS = 600  # then Celery kills the process that has the piece

Value = TypeVar("Value")


class WithdrawnError(Exception):
    """The job has been cancelled, or has started again."""


def despite_outage(call: Callable[[], Value]) -> Value:
    """Waits for Redis to come back. Every step of the ledger can be repeated."""
    while True:
        try:
            return call()
        except (exceptions.ConnectionError, exceptions.TimeoutError):
            time.sleep(1)


def entries_in(stored: bytes | None) -> tuple[MemoryEntry, ...]:
    return tuple(MemoryEntry(*entry) for entry in json.loads(stored or "[]"))


@dataclass(frozen=True)
class Piece:
    ledger: Ledger
    job: Job
    name: str
    model: str
    deaths: int  # of the workers that had it before

    def run(self, step: str, *arguments: str | bytes | float) -> None:
        ids = self.job.record.id, self.name, self.model
        despite_outage(lambda: self.ledger.run(step, *ids, *arguments, patient=True))

    def read_optional(self, *fields: str) -> list[bytes | None]:
        key, redis = job_key(self.job.record.id), self.ledger.patient_redis
        return cast(list[bytes | None], despite_outage(lambda: redis.hmget(key, fields)))

    def read(self, *fields: str) -> list[bytes]:
        if None in (values := self.read_optional(*fields)):
            raise WithdrawnError
        return cast(list[bytes], values)

    def inputs(self) -> Inputs:
        memory, previous, source = self.read_optional(
            "input:memory", "input:previous", "input:source"
        )
        return Inputs(self.read("input")[0], self.glossary(), entries_in(memory), previous, source)

    def server_entries(self, texts: Iterable[str]) -> tuple[MemoryEntry, ...]:
        server, store = self.job.record.server, MemoryStore(self.ledger.patient_redis)
        return store.entries_for(server, texts) if server else ()

    def glossary(self) -> tuple[Term, ...]:
        return tuple(Term(*term) for term in json.loads(self.read("glossary")[0]))

    def chunk(self) -> Chunk:
        (memory,) = self.read_optional(f"memory:{self.name}")
        return Chunk(json.loads(self.read(f"chunk:{self.name}")[0]), entries_in(memory))

    def results(self, plan: Plan) -> dict[str, Result]:
        chunks = map(json.loads, self.read(*(f"result:{n + 1}" for n in range(plan.chunks))))
        return {text: Result(*result) for chunk in chunks for text, result in chunk.items()}

    def store_plan(self, plan: Plan, chunks: list[Chunk]) -> None:
        counts, memories = (
            json.dumps([*map(json.dumps, part)]) for part in zip(*chunks, strict=True)
        )
        self.run("store_plan", plan.model_dump_json(), counts, memories)

    def store_results(self, chunk: Chunk, results: dict[str, Result]) -> None:
        self.run("store_result", json.dumps(results), sum(chunk.counts.values()))

    def finish(self, outcome: Outcome) -> None:
        fields = outcome._asdict() | {"summary": outcome.summary.model_dump_json()}
        self.run("finish", JobState.DONE, *(part for field in fields.items() for part in field))

    def fail(self, reason: Phrase) -> None:
        self.run("finish", JobState.FAILED, "error", PHRASE_JSON.dump_json(reason))


def begin(ledger: Ledger, job_id: str, name: str, model: str) -> Piece | None:
    """None if the piece is done or gone, or is another worker's."""

    def take() -> Piece | None:
        holder = process_name()
        beat(ledger.redis, "bulk", holder)  # a new process may have had none yet
        deaths = ledger.run("begin", job_id, name, model, holder, TIME_LIMIT_SECONDS + 10)
        job = None if deaths is None else ledger.find(job_id)
        return Piece(ledger, job, name, model, deaths) if job else None

    return despite_outage(take)
