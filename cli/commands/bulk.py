"""`fanyi bulk`: through the queue if there is one, else in this process."""

import json
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer
from redis import RedisError

from cli.destination import Destination
from cli.job_result import deliver, outlasting_ctrl_c, wait_for_output, wait_for_plan, wait_until
from cli.local_queue import find_queue, require_queue
from cli.options import (
    ForceOption,
    GlossaryOption,
    JsonOption,
    ModelOption,
    OutputOption,
    TargetOption,
)
from cli.status_line import status_line
from model.errors import FanyiError
from model.files import read_bytes
from model.language import Language
from model.store.loading import load_translator
from model.text.glossary import Term
from worker.formats.glossary_file import read_glossary
from worker.queues.bulk.client import JobClient
from worker.queues.bulk.job import TERMINAL, JobRecord, Plan, Summary, new_record, progress
from worker.queues.bulk.options import Options
from worker.queues.heartbeats import alive
from worker.settings import load_settings
from worker.tasks.bulk.plan import Chunk, plan_job
from worker.tasks.bulk.work import REMEMBERED_SENTENCES, Result, assemble, translate_chunk

DETACH_SECONDS = 30  # how long --detach waits to hear that the file is broken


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

    if detach and (output or model):
        raise FanyiError("--detach goes with neither --output nor --model.")
    settings = load_settings()
    content = read_bytes(file, settings.fanyi_file_mib)
    terms = read_glossary(glossary) if glossary else ()
    locate_queue = require_queue if detach else find_queue
    url = None if model else locate_queue(settings)
    options = Options(to=to, column=column, bilingual=bilingual, encoding=encoding)
    record = new_record(TERMINAL, file.name, options, settings)
    if not url:
        plan, chunks = plan_job(record, content)
        destination = Destination(output, file.with_name(plan.output_name), force)
        models, threads = settings.store.locate(model), settings.fanyi_threads
        deliver(
            *run_here(record, plan, chunks, content, terms, models, threads), destination, as_json
        )
        return
    jobs = JobClient(url, settings)
    if output and not output.is_dir():
        Destination(output, output, force)  # a name that is known already is checked first
    jobs.check_room(TERMINAL, len(content))
    with outlasting_ctrl_c(record):
        jobs.submit(record, content, terms)
    if detach:
        hear_of_refusal(record, jobs)
        print(json.dumps({"id": record.id}) if as_json else record.id)
        return
    default = file.with_name(wait_for_plan(record, jobs).output_name)
    try:
        destination = Destination(output, default, force)
    except FanyiError:
        jobs.remove(TERMINAL, record.id, even_if_ended=True)
        raise
    deliver(*wait_for_output(record, jobs), destination, as_json)


def hear_of_refusal(record: JobRecord, jobs: JobClient) -> None:
    """Waits for a worker to read the file, if one is running."""
    deadline = time.monotonic() + DETACH_SECONDS
    with suppress(RedisError):
        if alive(jobs.ledger.redis, "worker"):
            wait_until(record, jobs, lambda job: job.plan or time.monotonic() > deadline)


def run_here(
    record: JobRecord,
    plan: Plan,
    chunks: list[Chunk],
    content: bytes,
    terms: tuple[Term, ...],
    models: dict[Language, Path],
    threads: int,
) -> tuple[bytes, Summary]:
    results, done = dict[str, Result](), 0
    with status_line() as show:
        show("loading the model")
        translate = load_translator(models, threads, REMEMBERED_SENTENCES).translate
        start = time.monotonic()
        for index, chunk in enumerate(chunks):
            show(progress(done, plan.segments, index / plan.chunks, time.monotonic() - start))
            results |= translate_chunk(list(chunk), plan.target, terms, translate)
            done += sum(chunk.values())
        return assemble(record, plan.target, content, results, terms, translate)
