"""Runs a retrain or an upgrade: on the trainer if there is a queue, else in this process."""

import os
import sys
import time
from contextlib import suppress

from cli.local_queue import find_queue, require_queue
from cli.status_line import status_line
from model.errors import FanyiError
from model.store.manifest import CURVE
from model.training.request import RetrainRequest
from model.training.retrain import NICENESS
from model.wording import Phrase
from worker.queues.connection import OutageError
from worker.queues.retrain import RetrainClient, RetrainRecord, RetrainState
from worker.settings import Settings
from worker.tasks.retrain.running import carry_out

POLL_SECONDS = 0.5


def start(request: RetrainRequest, content: bytes | None, detach: bool, settings: Settings) -> None:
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
            summary, _ = carry_out(request, content, settings, report)
    except KeyboardInterrupt:
        raise FanyiError("Stopped; the same command goes on from the last checkpoint.") from None
    show_report(request, summary, settings)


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
        raise FanyiError(
            "Stopped waiting; it goes on, and the same command takes --status or --cancel."
        ) from None


def show(latest: RetrainRecord | None, settings: Settings) -> None:
    if not latest:
        print("There has been no retrain.")
    elif latest.state is RetrainState.RUNNING:
        print(f"{latest.request.name}: {latest.status}")
    elif latest.state is RetrainState.DONE:
        show_report(latest.request, latest.status, settings)
    else:
        raise FanyiError(latest.status)


def show_report(request: RetrainRequest, report: Phrase, settings: Settings) -> None:
    print(report, end="")
    if not request.is_upgrade:
        curve = settings.store.folder(request.name) / CURVE
        where = curve if curve.exists() else "in the model's folder, on the trainer's host"
        print(f"The loss curve is {where}", file=sys.stderr)


def show_or_cancel(cancel: bool, settings: Settings) -> None:
    retrains = RetrainClient(require_queue(settings))
    if cancel:
        retrains.cancel()
    else:
        show(retrains.latest(), settings)
