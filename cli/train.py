"""`fanyi train`: on the trainer if there is a queue, else in this process."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from cli.local_queue import find_queue
from cli.status_line import status_line
from model.errors import FanyiError
from model.files import read_bytes
from model.store.manifest import CURVE, REPORT
from model.training.corpus import MAX_MEBIBYTES, corpus_from_bytes
from model.training.request import Order
from model.training.retrain import NICENESS, Run
from worker.queues.connection import OutageError
from worker.queues.retrain import Board, Retrain, State
from worker.settings import Settings

POLL_SECONDS = 0.5


def retrain(order: Order, corpus: Path | None, detach: bool, settings: Settings) -> None:
    content = read_bytes(corpus, MAX_MEBIBYTES) if corpus else None
    if content is not None:
        for complaint in corpus_from_bytes(content, str(corpus)).complaints:
            print(complaint, file=sys.stderr)
    if url := find_queue(settings):
        board = Board(url)
        board.submit(order, content)
        if detach:
            print(order.name)
        else:
            show(wait_for(order, board), settings)
    elif detach:
        raise FanyiError("--detach needs a queue: set REDIS_URL, or run `fanyi up`.")
    else:
        run_here(order, content, settings)


def run_here(order: Order, content: bytes | None, settings: Settings) -> None:
    os.nice(NICENESS)
    try:
        with status_line() as report:
            threads, url = settings.fanyi_threads, settings.fanyi_corpus_url
            folder = Run(order, settings.store, threads, url, report).carry_out(content)
    except KeyboardInterrupt:
        raise FanyiError("Stopped; the same command goes on from the last checkpoint.") from None
    print((folder / REPORT).read_text("utf-8"), end="")
    print(f"The loss curve is {folder / CURVE}", file=sys.stderr)


def wait_for(order: Order, board: Board) -> Retrain:
    try:
        with status_line() as report:
            while True:
                with suppress(OutageError):
                    latest = board.latest()
                    if not latest or latest.order != order:
                        raise FanyiError("That retrain is no longer on the queue.")
                    if latest.state is not State.RUNNING:
                        return latest
                    report(latest.status)
                time.sleep(POLL_SECONDS)
    except KeyboardInterrupt:
        raise FanyiError("Stopped waiting; it goes on, and takes --status or --cancel.") from None


def show(latest: Retrain | None, settings: Settings) -> None:
    if not latest:
        print("There has been no retrain.")
    elif latest.state is State.RUNNING:
        print(f"{latest.order.name}: {latest.status}")
    elif latest.state is State.DONE:
        print(latest.status, end="")
        curve = settings.store.folder(latest.order.name) / CURVE
        where = curve if curve.exists() else "in the model's folder, on the trainer's host"
        print(f"The loss curve is {where}", file=sys.stderr)
    else:
        raise FanyiError(latest.status)
