"""Waits for a job, and saves its file."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cli.files.destination import Destination
from cli.files.folders import FolderDestination
from cli.status_line import status_line
from model.errors import FanyiError
from worker.queues.bulk.client import JobClient
from worker.queues.bulk.job import Job, JobRecord, Plan
from worker.queues.connection import OutageError
from worker.tasks.bulk.work import Outcome

POLL_SECONDS = 0.25
OUTAGE_SECONDS = 300


def how_to_fetch(record: JobRecord) -> str:
    return f"the job goes on, and `fanyi jobs fetch {record.id}` gets its result."


@contextmanager
def outlasting_ctrl_c(record: JobRecord) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        raise FanyiError(f"Stopped waiting; {how_to_fetch(record)}") from None


def wait_until(record: JobRecord, jobs: JobClient, reached: Callable[[Job], object]) -> Job:
    """Raises the job's error if it fails."""
    last_contact = time.monotonic()
    with outlasting_ctrl_c(record), status_line() as show:
        while time.monotonic() - last_contact < OUTAGE_SECONDS:
            try:
                job = jobs.get(record.owner, record.id)
                if job.was_refused:  # there is nothing to fetch, so nothing is kept
                    jobs.remove(record.owner, record.id, even_if_ended=True)
                if job.error:
                    raise FanyiError(job.error)
                if reached(job):
                    return job
                last_contact = time.monotonic()
                show(job.status)
            except OutageError:
                show("waiting for Redis")
            time.sleep(POLL_SECONDS)
    raise FanyiError(f"Redis can't be reached; once it is back {how_to_fetch(record)}")


def wait_for_plan(record: JobRecord, jobs: JobClient) -> Plan:
    plan = wait_until(record, jobs, lambda job: job.plan).plan
    assert plan
    return plan


def wait_for_output(record: JobRecord, jobs: JobClient) -> Outcome:
    outcomes: list[Outcome] = []

    def fetch(job: Job) -> bool:  # inside the wait, which outlasts an outage
        if job.summary:
            review = jobs.output(job, "review") if record.options.review else b""
            outcomes.append(Outcome(jobs.output(job), job.summary, review))
        return bool(outcomes)

    wait_until(record, jobs, fetch)
    return outcomes[0]


def deliver(
    outcome: Outcome,
    destination: Destination | FolderDestination,
    review: Destination | None,
    as_json: bool,
) -> None:
    destination.write(outcome.output)
    if review:
        review.write(outcome.review)
    summary = outcome.summary
    if isinstance(destination, FolderDestination) and destination.source:
        summary = summary.model_copy(
            update={"skipped": summary.skipped | destination.source.skipped}
        )
    if as_json:
        skipped = {name: str(reason) for name, reason in summary.skipped.items()}
        report = {"output": str(destination.path), **summary.model_dump(), "skipped": skipped}
        print(json.dumps(report), file=sys.stderr if destination.is_stdout else sys.stdout)
        return
    if not destination.is_stdout:
        print(destination.path)
    print(summary, file=sys.stderr)
