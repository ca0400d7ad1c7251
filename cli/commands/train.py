"""`fanyi train`: on the trainer if there is a queue, else in this process."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from cli.local_queue import find_queue, require_queue
from cli.status_line import status_line
from model.errors import FanyiError
from model.files import read_bytes
from model.store.manifest import CURVE, Architecture
from model.training.corpus import MAX_MEBIBYTES, corpus_from_bytes
from model.training.request import RetrainRequest, new_request
from model.training.retrain import NICENESS, Retrain
from worker.queues.connection import OutageError
from worker.queues.retrain import RetrainClient, RetrainRecord, RetrainState
from worker.settings import Settings, load_settings

POLL_SECONDS = 0.5


def train(
    corpus: Annotated[
        Path | None, typer.Argument(help="Pairs, or a zip of them. Default: Tatoeba's cmn.txt.")
    ] = None,
    arch: Annotated[Architecture, typer.Option(case_sensitive=False)] = Architecture.TRANSFORMER,
    epochs: Annotated[int | None, typer.Option(help="The most passes over the corpus.")] = None,
    from_scratch: Annotated[
        bool, typer.Option("--from-scratch", help="Learn a new vocabulary and weights.")
    ] = False,
    detach: Annotated[bool, typer.Option("--detach", help="Queue it, and return.")] = False,
    status: Annotated[bool, typer.Option("--status", help="Show the latest retrain.")] = False,
    cancel: Annotated[bool, typer.Option("--cancel", help="Stop the running one.")] = False,
) -> None:
    """Train a model, and promote it if it beats the one that serves."""

    settings = load_settings()
    if cancel:
        RetrainClient(require_queue(settings)).cancel()
    elif status:
        show(RetrainClient(require_queue(settings)).latest(), settings)
    else:
        request = new_request(arch, epochs, from_scratch, corpus.name if corpus else None)
        retrain(request, corpus, detach, settings)


def retrain(request: RetrainRequest, corpus: Path | None, detach: bool, settings: Settings) -> None:
    content = read_bytes(corpus, MAX_MEBIBYTES) if corpus else None
    if content is not None:
        for complaint in corpus_from_bytes(content, str(corpus)).complaints:
            print(complaint, file=sys.stderr)
    if url := find_queue(settings):
        retrains = RetrainClient(url)
        retrains.submit(request, content)
        if detach:
            print(request.name)
        else:
            show(wait_for(request, retrains), settings)
    elif detach:
        raise FanyiError("--detach needs a queue: set REDIS_URL, or run `fanyi up`.")
    else:
        run_here(request, content, settings)


def run_here(request: RetrainRequest, content: bytes | None, settings: Settings) -> None:
    os.nice(NICENESS)
    try:
        with status_line() as report:
            threads, url = settings.fanyi_threads, settings.fanyi_corpus_url
            summary = Retrain(request, settings.store, threads, url, report).run_to_end(content)
    except KeyboardInterrupt:
        raise FanyiError("Stopped; the same command goes on from the last checkpoint.") from None
    print(summary, end="")
    folder = settings.store.folder(request.name)
    print(f"The loss curve is {folder / CURVE}", file=sys.stderr)


def wait_for(request: RetrainRequest, retrains: RetrainClient) -> RetrainRecord:
    try:
        with status_line() as report:
            while True:
                with suppress(OutageError):
                    latest = retrains.latest()
                    if not latest or latest.request != request:
                        raise FanyiError("That retrain is no longer on the queue.")
                    if latest.state is not RetrainState.RUNNING:
                        return latest
                    report(latest.status)
                time.sleep(POLL_SECONDS)
    except KeyboardInterrupt:
        raise FanyiError("Stopped waiting; it goes on, and takes --status or --cancel.") from None


def show(latest: RetrainRecord | None, settings: Settings) -> None:
    if not latest:
        print("There has been no retrain.")
    elif latest.state is RetrainState.RUNNING:
        print(f"{latest.request.name}: {latest.status}")
    elif latest.state is RetrainState.DONE:
        print(latest.status, end="")
        curve = settings.store.folder(latest.request.name) / CURVE
        where = curve if curve.exists() else "in the model's folder, on the trainer's host"
        print(f"The loss curve is {where}", file=sys.stderr)
    else:
        raise FanyiError(latest.status)
