"""Celery workers, set up alike for the three queues."""

import os
import socket
from collections.abc import Callable
from typing import Any

from celery import signals

from worker.queues.app import Queue, create_app


def create_worker(
    url: str, queue: Queue, task: Callable[..., None], threads: int = 0, **settings: object
) -> Any:
    """Runs `task` on that many threads, or with none in one forked child process.

    The task must raise nothing: Celery would log the error's message, which may quote a text.
    """

    def run(*ids: str) -> None:
        task(*ids)

    app = create_app(url, queue)
    app.conf.update(worker_pool_start_method="fork", **settings)
    app.task(run, name=queue.task, shared=False)
    signals.setup_logging.connect(lambda **_: None, weak=False)  # keeps Celery's hands off it
    # Celery warns root about pickle, which this app refuses.
    os.environ.setdefault("C_FORCE_ROOT", "1")
    return app.Worker(
        hostname=f"{os.getpid()}@{socket.gethostname()}",
        pool="threads" if threads else "prefork",
        concurrency=threads or 1,
        quiet=True,
        redirect_stdouts=False,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )


def lower_priority_of_children(niceness: int) -> None:
    """The parent keeps its priority, so that its heartbeat is on time on a busy host."""
    signals.worker_process_init.connect(lambda **_: os.nice(niceness), weak=False)
