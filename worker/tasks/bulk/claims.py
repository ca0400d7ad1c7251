"""A worker's side of the ledger."""

import json
from dataclasses import dataclass
from typing import cast

from model.text.glossary import Term
from worker.queues.bulk.job import JobRecord, JobState, Summary
from worker.queues.bulk.ledger import Ledger, job_key
from worker.tasks.bulk.plan import Chunk
from worker.tasks.bulk.work import Result

LEASE_SECONDS = 10


@dataclass(frozen=True)
class Claim:
    """One piece of a job, which is this worker's for as long as it renews the lease."""

    ledger: Ledger
    model: str
    piece: str
    tries: int
    record: JobRecord
    glossary: tuple[Term, ...]
    chunk: Chunk | None  # None: all chunks are done, and the piece is to assemble the file

    def run(self, step: str, *arguments: str | bytes | float) -> None:
        self.ledger.run(step, self.record.id, self.piece, self.model, *arguments, patient=True)

    def renew(self) -> None:
        self.run("renew", LEASE_SECONDS)

    def save(self, results: dict[str, Result]) -> None:
        assert self.chunk
        self.run("store", json.dumps(results), sum(self.chunk.values()))

    def materials(self) -> tuple[bytes, dict[str, Result]] | None:
        """The file and all its results. None, if the job has gone or begun again meanwhile."""
        names = ["input", *(f"result:{n}" for n in range(1, self.record.chunks + 1))]
        values = cast(list[bytes], self.ledger.patient_redis.hmget(job_key(self.record.id), names))
        if not all(values):
            return None
        return values[0], {
            text: Result(*result)
            for chunk in values[1:]
            for text, result in json.loads(chunk).items()
        }

    def finish(self, output: bytes, summary: Summary) -> None:
        self.run("finish", JobState.DONE, "output", output, "summary", summary.model_dump_json())

    def fail(self, reason: str) -> None:
        self.run("finish", JobState.FAILED, "error", reason)


def claim_next(ledger: Ledger, model: str) -> Claim | None:
    if not (claimed := ledger.run("claim", model, LEASE_SECONDS)):
        return None
    piece, tries, record, glossary, chunk = claimed
    return Claim(
        ledger,
        model,
        piece.decode(),
        tries,
        JobRecord.model_validate_json(record),
        tuple(Term(*term) for term in json.loads(glossary)),
        json.loads(chunk) if chunk else None,
    )
