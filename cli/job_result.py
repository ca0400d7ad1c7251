"""Waits for a job, and saves its file."""

import json
import sys
import time

from cli.destination import Destination
from cli.status_line import status_line
from model.errors import FanyiError
from worker.queues.bulk.client import JobClient
from worker.queues.bulk.job import JobRecord, Summary
from worker.queues.connection import OutageError

POLL_SECONDS = 0.25
OUTAGE_SECONDS = 300


def wait_for(record: JobRecord, jobs: JobClient) -> tuple[bytes, Summary]:
    later = f"the job goes on, and `fanyi jobs fetch {record.id}` gets its result."
    last_contact = time.monotonic()
    try:
        with status_line() as show:
            while time.monotonic() - last_contact < OUTAGE_SECONDS:
                try:
                    job = jobs.get(record.owner, record.id)
                    if job.has_ended:
                        output = jobs.output(job)
                        assert job.summary
                        return output, job.summary
                    last_contact = time.monotonic()
                    show(job.status)
                except OutageError:
                    show("waiting for Redis")
                time.sleep(POLL_SECONDS)
    except KeyboardInterrupt:
        raise FanyiError(f"Stopped waiting; {later}") from None
    raise FanyiError(f"Redis can't be reached; once it is back {later}")


def deliver(output: bytes, summary: Summary, destination: Destination, as_json: bool) -> None:
    destination.write(output)
    if as_json:
        report = json.dumps({"output": str(destination.path), **summary.model_dump()})
        print(report, file=sys.stderr if destination.is_stdout else sys.stdout)
        return
    if not destination.is_stdout:
        print(destination.path)
    print(summary, file=sys.stderr)
