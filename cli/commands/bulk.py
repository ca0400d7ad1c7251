"""`fanyi bulk`: through the queue if there is one, else in this process."""

import json
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer
from redis import RedisError

from cli.files.destination import names_folder, review_destination
from cli.files.job_files import JobFiles
from cli.files.job_result import (
    deliver,
    outlasting_ctrl_c,
    wait_for_output,
    wait_for_plan,
    wait_until,
)
from cli.local_queue import find_queue, require_queue
from cli.options import (
    ForceOption,
    GlossaryOption,
    JsonOption,
    MemoryOption,
    ModelOption,
    OutputOption,
    ReviewOption,
    ServerOption,
    TargetOption,
)
from cli.servers import server_terms
from cli.status_line import status_line
from model.errors import FanyiError
from model.language import Language
from model.store.loading import load_translator
from worker.formats.tables.glossary_file import read_glossary
from worker.formats.tables.memory_file import read_memory
from worker.queues.bulk.client import JobClient
from worker.queues.bulk.job import TERMINAL, Inputs, JobRecord, Plan, new_record, progress
from worker.queues.bulk.options import Options, split_patterns
from worker.queues.heartbeats import alive
from worker.settings import load_settings
from worker.tasks.bulk.plan import Chunk, plan_job
from worker.tasks.bulk.work import REMEMBERED_SENTENCES, Outcome, Result, assemble, translate_chunk

DETACH_SECONDS = 30  # how long --detach waits to hear that the file is broken


Patterns = list[str] | None


def bulk(
    file: Annotated[Path, typer.Argument(help="A file, a folder or a zip.")],
    output: OutputOption = None,
    to: TargetOption = None,
    column: Annotated[Patterns, typer.Option(help="A table's column: name or number.")] = None,
    keys: Annotated[Patterns, typer.Option(help="Translate only these keys: 'menu.*'.")] = None,
    skip_keys: Annotated[Patterns, typer.Option(help="Leave these keys as they are.")] = None,
    glossary: GlossaryOption = None,
    memory: MemoryOption = None,
    server: ServerOption = None,
    update: Annotated[bool, typer.Option("--update", help="Keep what -o already has.")] = False,
    previous_source: Annotated[
        Path | None, typer.Option(help="With --update: what the output was made from.")
    ] = None,
    review: ReviewOption = None,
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
    options = Options(
        to=to,
        columns=tuple(column or ()),
        keys=split_patterns(keys or []),
        skip_keys=split_patterns(skip_keys or []),
        bilingual=bilingual,
        encoding=encoding,
        review=bool(review),
    )
    name, is_folder = file.resolve().name if file.is_dir() else file.name, file.is_dir()
    record = new_record(TERMINAL, name, options, settings, server=server, is_folder=is_folder)
    files = JobFiles(file, output, force, update, previous_source, record.options)
    listing = None if detach else review_destination(review, force)
    terms = (read_glossary(glossary) if glossary else ()) + server_terms(
        server, settings, bool(model)
    )
    inputs = files.inputs(terms, read_memory(memory) if memory else [])
    url = None if model else (require_queue if detach else find_queue)(settings)
    if not url:
        plan, chunks = plan_job(record, inputs)
        destination = files.destination(plan.output_name)
        models, threads = settings.store.locate(model), settings.fanyi_threads
        deliver(
            run_here(record, plan, chunks, inputs, models, threads), destination, listing, as_json
        )
        return
    jobs = JobClient(url, settings)
    if output and (is_folder or not names_folder(output)):
        files.destination(name)  # a name that is known already is checked first
    jobs.check_room(TERMINAL, len(inputs.content))
    with outlasting_ctrl_c(record):
        jobs.submit(record, inputs)
    if detach:
        hear_of_refusal(record, jobs)
        print(json.dumps({"id": record.id}) if as_json else record.id)
        return
    output_name = wait_for_plan(record, jobs).output_name
    try:
        destination = files.destination(output_name)
    except FanyiError:
        jobs.remove(TERMINAL, record.id, even_if_ended=True)
        raise
    deliver(wait_for_output(record, jobs), destination, listing, as_json)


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
    inputs: Inputs,
    models: dict[Language, Path],
    threads: int,
) -> Outcome:
    results, done = dict[str, Result](), 0
    with status_line() as show:
        show("loading the model")
        translate = load_translator(models, threads, REMEMBERED_SENTENCES).translate
        start = time.monotonic()
        for index, chunk in enumerate(chunks):
            show(progress(done, plan.segments, index / plan.chunks, time.monotonic() - start))
            results |= translate_chunk(
                list(chunk.counts), plan.target, inputs.glossary, chunk.memory, translate
            )
            done += sum(chunk.counts.values())
        return assemble(record, plan.target, inputs, results, translate)
