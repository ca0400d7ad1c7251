"""An owner's side of the ledger, for the bot and the command line. Every call blocks."""

import json
from typing import Any, Literal, cast

from model.errors import FanyiError
from model.wording import Phrase, phrase, translatable
from worker.queues.bulk.job import TERMINAL, Inputs, Job, JobRecord, JobState
from worker.queues.bulk.ledger import ENDED_KEY, SCRIPT, VERSION, Ledger, job_key
from worker.queues.connection import plain_errors
from worker.settings import Settings

NO_SUCH_JOB = translatable(
    "You have no job with that id; it may have been cancelled, or have expired."
)
STORAGE_FULL = translatable(
    "There is no room for another job; delete finished ones, or try again later."
)


class JobClient:
    def __init__(self, url: str, settings: Settings) -> None:
        self.ledger, self.settings = Ledger(url), settings
        self.limits = (settings.fanyi_jobs_per_user, settings.fanyi_job_storage_mib * 2**20)

    @plain_errors(STORAGE_FULL)
    def check_room(self, owner: str, size: int) -> None:
        """Lets a refusal come before a file is downloaded. `submit` checks again."""
        self.refuse_unless_ok(self.ledger.run("room", owner, size, *self.limits))

    @plain_errors(STORAGE_FULL)
    def submit(self, record: JobRecord, inputs: Inputs) -> None:
        """A worker reads the file. If it is broken, the job fails with the reason."""
        extras = {
            "glossary": json.dumps(inputs.glossary).encode(),
            "input:memory": json.dumps(inputs.memory).encode(),
            "input:previous": inputs.previous,
            "input:source": inputs.previous_source,
        }
        given: dict[Any, bytes] = {
            name: value for name, value in extras.items() if value is not None
        }
        # Until the end, Redis holds the file, its passages, and those again with translations.
        size = 4 * len(inputs.content) + sum(map(len, given.values()))
        with self.ledger.patient_redis.pipeline() as transaction:
            key = job_key(record.id)
            transaction.hset(
                key,
                mapping={
                    "version": VERSION,
                    "record": record.model_dump_json(),
                    "owner": record.owner,
                    "keep": max(1, round(self.settings.fanyi_job_days * 86_400_000)),
                    "announce": int(record.owner != TERMINAL),
                    "input": inputs.content,
                },
            )
            transaction.hset(key, mapping=given)
            transaction.eval(SCRIPT, 0, "admit", record.id, record.owner, size, *self.limits)
            self.refuse_unless_ok(transaction.execute()[-1])
        self.ledger.send_next(record.owner)

    def refuse_unless_ok(self, answer: bytes) -> None:
        reasons: dict[bytes, Phrase | str] = {
            b"too-many": phrase(
                "You already have {count} unfinished jobs, which is the limit; "
                "wait for one, or cancel it.",
                count=self.limits[0],
            ),
            b"full": STORAGE_FULL,
            b"unknown": NO_SUCH_JOB,
            b"ended": phrase("That job has already ended; you can fetch it, or delete it."),
        }
        if answer != b"ok":
            raise FanyiError(reasons[answer])

    @plain_errors(STORAGE_FULL)
    def find(self, job_id: str) -> Job | None:
        """Anybody's job. Use `get` for an id that a user gave."""
        return self.ledger.find(job_id)

    def get(self, owner: str, job_id: str) -> Job:
        job = self.find(checked(job_id))
        if not job or job.record.owner != owner:
            raise FanyiError(NO_SUCH_JOB)
        return job

    @plain_errors(STORAGE_FULL)
    def owned_by(self, owner: str) -> list[Job]:
        """Newest first."""
        jobs = (self.find(job_id.decode()) for job_id in self.ledger.run("list", owner))
        return sorted(filter(None, jobs), key=lambda job: -job.created)

    @plain_errors(STORAGE_FULL)
    def count_unfinished(self) -> int:
        """Of all owners."""
        return len(set(self.ledger.redis.scan_iter(f"{job_key('*')}:todo", count=1000)))

    @plain_errors(STORAGE_FULL)
    def output(self, job: Job, field: Literal["output", "review"] = "output") -> bytes:
        if job.state is not JobState.DONE:
            raise FanyiError(
                job.error or phrase("That job is not finished: {status}.", status=job.status)
            )
        output = self.ledger.patient_redis.hget(job_key(job.record.id), field)
        if not isinstance(output, bytes):
            raise FanyiError(NO_SUCH_JOB)
        return output

    @plain_errors(STORAGE_FULL)
    def remove(self, owner: str, job_id: str, *, even_if_ended: bool) -> None:
        self.refuse_unless_ok(self.ledger.run("remove", checked(job_id), owner, int(even_if_ended)))

    @plain_errors(STORAGE_FULL)
    def remove_all(self, owner: str) -> None:
        for job_id in self.ledger.run("list", owner):
            self.ledger.run("remove", job_id, owner, 1)

    @plain_errors(STORAGE_FULL)
    def unannounced(self) -> list[str]:
        """The jobs that have ended, and whose owners on Discord have not been told."""
        return sorted(
            name.decode() for name in cast(set[bytes], self.ledger.redis.smembers(ENDED_KEY))
        )

    @plain_errors(STORAGE_FULL)
    def mark_announced(self, job_id: str) -> None:
        self.ledger.redis.srem(ENDED_KEY, job_id)


def checked(job_id: str) -> str:
    """An id becomes part of a key, so it may hold nothing else."""
    job_id = job_id.strip().lower()
    if not (job_id.isascii() and job_id.isalnum()):
        raise FanyiError(NO_SUCH_JOB)
    return job_id
