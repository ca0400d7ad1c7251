"""`fanyi jobs`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from cli.files.destination import Destination, review_destination
from cli.files.folders import FolderDestination
from cli.files.job_result import deliver, wait_for_output, wait_for_plan
from cli.local_queue import require_queue
from cli.options import (
    ForceOption,
    JsonOption,
    OutputOption,
    ReviewOption,
)
from model.errors import FanyiError
from worker.queues.bulk.client import JobClient
from worker.queues.bulk.job import TERMINAL
from worker.settings import load_settings

jobs_app = typer.Typer(help="List, fetch, cancel and delete the jobs queued from a terminal.")

JobId = Annotated[str, typer.Argument(metavar="ID")]


def open_jobs() -> JobClient:
    settings = load_settings()
    return JobClient(require_queue(settings), settings)


@jobs_app.callback(invoke_without_command=True)
def list_by_default(context: typer.Context, as_json: JsonOption = False) -> None:
    if not context.invoked_subcommand:
        list_jobs(as_json)


@jobs_app.command("list")
def list_jobs(as_json: JsonOption = False) -> None:
    """One line for each job, newest first."""
    for job in open_jobs().owned_by(TERMINAL):
        record = job.record
        if as_json:
            facts = {"id": record.id, "name": record.name, "to": job.target, "state": job.state}
            counts = {
                "segments": job.plan.segments if job.plan else 0,
                "segments_done": job.segments_done,
            }
            print(
                json.dumps(
                    {**facts, **counts, "error": job.error and str(job.error)}, ensure_ascii=False
                )
            )
        else:
            name = f"{record.name} → {job.target}" if job.target else record.name
            print(f"{record.id}  {name}  {job.status}")


@jobs_app.command()
def fetch(
    job_id: JobId,
    output: OutputOption = None,
    review: ReviewOption = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Save a job's file, once it is finished."""

    jobs = open_jobs()
    record = jobs.get(TERMINAL, job_id).record
    if review and not record.options.review:
        raise FanyiError("That job was queued without --review, so it has no such list.")
    kind = FolderDestination if record.is_folder else Destination
    destination = kind(output, Path(wait_for_plan(record, jobs).output_name), force)
    listing = review_destination(review, force)
    deliver(wait_for_output(record, jobs), destination, listing, as_json)


@jobs_app.command()
def cancel(job_id: JobId) -> None:
    """Stop an unfinished job, and delete its text."""
    open_jobs().remove(TERMINAL, job_id, even_if_ended=False)


@jobs_app.command()
def delete(job_id: JobId) -> None:
    """Delete a job and its result now."""
    open_jobs().remove(TERMINAL, job_id, even_if_ended=True)
