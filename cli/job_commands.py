"""The options of `fanyi bulk` and `fanyi jobs`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli.options import GlossaryOption, JsonOption, ModelOption, TargetOption
from model.errors import FanyiError
from worker.formats.context import Options
from worker.queues.bulk.job import TERMINAL
from worker.settings import load_settings

if TYPE_CHECKING:
    from worker.queues.bulk.client import JobClient

jobs_app = typer.Typer(help="List, fetch, cancel and delete the jobs queued from a terminal.")

OutputOption = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="A file, a folder, or - for stdout. Default: NAME.zh.EXT"),
]
ForceOption = Annotated[bool, typer.Option("--force", help="Overwrite the output file.")]
JobId = Annotated[str, typer.Argument(metavar="ID")]


def bulk(
    file: Annotated[Path, typer.Argument(help="txt, md, srt, vtt, csv, tsv, json or po.")],
    output: OutputOption = None,
    to: TargetOption = None,
    column: Annotated[str | None, typer.Option(help="A table's column: name or number.")] = None,
    glossary: GlossaryOption = None,
    bilingual: Annotated[bool, typer.Option("--bilingual", help="Keep each cue's text.")] = False,
    encoding: Annotated[str, typer.Option(help="The file's. The output is UTF-8.")] = "UTF-8",
    force: ForceOption = False,
    detach: Annotated[bool, typer.Option("--detach", help="Queue it, and print its id.")] = False,
    model: ModelOption = None,
    as_json: JsonOption = False,
) -> None:
    """Translate a file, and keep all of it but the text."""
    from cli.bulk import deliver, run_here, wait_for
    from cli.destination import Destination
    from cli.local_queue import find_queue, require_queue
    from model.files import read_bytes
    from worker.formats.glossary_file import read_glossary
    from worker.queues.bulk.client import JobClient
    from worker.tasks.bulk.plan import plan_job

    if detach and (output or model):
        raise FanyiError("--detach goes with neither --output nor --model.")
    settings = load_settings()
    content = read_bytes(file, settings.fanyi_file_mib)
    terms = read_glossary(glossary) if glossary else ()
    locate_queue = require_queue if detach else find_queue
    url = None if model else locate_queue(settings)
    jobs = JobClient(url, settings) if url else None
    if jobs:
        jobs.check_room(TERMINAL, len(content))
    options = Options(to=to, column=column, bilingual=bilingual, encoding=encoding)
    plan = plan_job(TERMINAL, file.name, content, options, terms, settings)
    if jobs and detach:
        jobs.submit(plan)
        print(json.dumps({"id": plan.record.id}) if as_json else plan.record.id)
        return
    destination = Destination(output, file.with_name(plan.record.output_name), force)
    if jobs:
        jobs.submit(plan)
        outcome = wait_for(plan.record, jobs)
    else:
        outcome = run_here(plan, settings.store.locate(model), settings.fanyi_threads)
    deliver(*outcome, destination, as_json)


def open_jobs() -> "JobClient":
    from cli.local_queue import require_queue
    from worker.queues.bulk.client import JobClient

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
            facts = {"id": record.id, "name": record.name, "to": record.target, "state": job.state}
            counts = {"segments": record.segments, "segments_done": job.segments_done}
            print(json.dumps({**facts, **counts, "error": job.error}, ensure_ascii=False))
        else:
            print(f"{record.id}  {record.name} → {record.target}  {job.status}")


@jobs_app.command()
def fetch(
    job_id: JobId,
    output: OutputOption = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Save a job's file, once it is finished."""
    from cli.bulk import deliver, wait_for
    from cli.destination import Destination

    jobs = open_jobs()
    record = jobs.get(TERMINAL, job_id).record
    destination = Destination(output, Path(record.output_name), force)
    deliver(*wait_for(record, jobs), destination, as_json)


@jobs_app.command()
def cancel(job_id: JobId) -> None:
    """Stop an unfinished job, and delete its text."""
    open_jobs().remove(TERMINAL, job_id, even_if_ended=False)


@jobs_app.command()
def delete(job_id: JobId) -> None:
    """Delete a job and its result now."""
    open_jobs().remove(TERMINAL, job_id, even_if_ended=True)
