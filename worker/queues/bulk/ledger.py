"""The jobs in Redis, for their owners and the workers alike. Every call blocks."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from model.wording import Phrase, phrase
from worker.queues.app import BROKER_ERRORS, BULK, create_app
from worker.queues.bulk.job import Job, JobRecord, JobState, Plan
from worker.queues.bulk.summary import Summary
from worker.queues.connection import TRANSFER_SECONDS, connect
from worker.queues.heartbeats import HAS_DIED
from worker.queues.phrases import PHRASE_JSON

VERSION = 3  # of everything under a job's keys
SCRIPT = HAS_DIED + Path(__file__).with_name("ledger.lua").read_text()
ENDED_KEY = "fanyi:jobs:ended"
FIELDS = "version record plan state created started segments_done chunks_done summary error".split()


def job_key(job_id: str) -> str:
    return f"fanyi:job:{job_id}"


class Ledger:
    def __init__(self, url: str) -> None:
        self.redis, self.app = connect(url), create_app(url, BULK)
        self.patient_redis = connect(url, TRANSFER_SECONDS)
        self.script = self.redis.register_script(SCRIPT)

    def run(self, step: str, *arguments: str | bytes | float, patient: bool = False) -> Any:
        client = self.patient_redis if patient else self.redis
        return self.script(args=[step, *arguments], client=client)

    def find(self, job_id: str) -> Job | None:
        """None also for a job of a later release."""
        now, milliseconds_kept, values = self.run("read", job_id, *FIELDS)
        stored = {name: value.decode() for name, value in zip(FIELDS, values, strict=True) if value}
        error: Phrase | None
        if stored.get("version") == "1":  # its record holds the plan too, and its error is English
            stored["plan"] = stored["record"]
            error = phrase(stored["error"]) if "error" in stored else None
        elif stored.get("version") in ("2", str(VERSION)):  # version 3 only adds fields
            error = PHRASE_JSON.validate_json(stored["error"]) if "error" in stored else None
        else:
            return None
        return Job(
            record=JobRecord.model_validate_json(stored["record"]),
            plan=Plan.model_validate_json(stored["plan"]) if "plan" in stored else None,
            state=JobState(stored["state"]),
            created=float(stored["created"]),
            segments_done=int(stored.get("segments_done", 0)),
            chunks_done=int(stored.get("chunks_done", 0)),
            seconds_running=float(now) - float(stored.get("started", now)),
            seconds_kept=milliseconds_kept / 1000,
            summary=Summary.model_validate_json(stored["summary"]) if "summary" in stored else None,
            error=error,
        )

    def send_next(self, owner: str) -> None:
        """Queues a few of that owner's pieces. If it can't, a sweep does so later."""
        with suppress(*BROKER_ERRORS):
            self.send(self.run("next_pieces", owner))

    def sweep(self) -> None:
        """Queues again each piece whose task was lost, or whose worker has died."""
        self.send(self.run("sweep"))

    def send(self, pieces: list[list[bytes]]) -> None:
        for job_id, piece in pieces:
            self.app.send_task(BULK.task, [job_id.decode(), piece.decode()], ignore_result=True)
