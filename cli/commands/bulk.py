"""`fanyi bulk`: through the queue if there is one, else in this process."""

import json
import time
from pathlib import Path
from typing import Annotated

import typer

from cli.destination import Destination
from cli.job_result import deliver, wait_for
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
from model.store.loading import load_translator
from worker.formats.context import Options
from worker.formats.glossary_file import read_glossary
from worker.queues.bulk.client import JobClient
from worker.queues.bulk.job import TERMINAL, Summary, progress
from worker.settings import load_settings
from worker.tasks.bulk.plan import Plan, plan_job
from worker.tasks.bulk.work import REMEMBERED_SENTENCES, Result, assemble, translate_chunk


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


def run_here(plan: Plan, model: Path, threads: int) -> tuple[bytes, Summary]:
    record, results, done = plan.record, dict[str, Result](), 0
    with status_line() as show:
        show("loading the model")
        translate = load_translator(model, threads, REMEMBERED_SENTENCES).translate
        start = time.monotonic()
        for index, chunk in enumerate(plan.chunks):
            show(progress(done, record.segments, index / record.chunks, time.monotonic() - start))
            results |= translate_chunk(list(chunk), record.target, plan.glossary, translate)
            done += sum(chunk.values())
        return assemble(record, plan.content, results, plan.glossary, translate)
