"""The worker process: the models in memory, served to Celery's task threads."""

import gc
import json
import logging
import signal
import threading
from typing import Any

from celery import signals

from model.errors import FanyiError
from model.store.serving import ServingModel
from worker.queues.app import CHAT
from worker.queues.connection import connect
from worker.queues.heartbeats import Heartbeat
from worker.settings import Settings, SetupError
from worker.tasks.bulk.launcher import Launcher
from worker.tasks.celery_worker import create_worker
from worker.tasks.chat.batcher import Batcher
from worker.tasks.chat.task import ChatTask
from worker.tasks.retention import keep_rewriting

log = logging.getLogger(__name__)

TASK_THREADS = 64  # they only wait for the batcher, so this is the most requests in a batch
STUCK_AFTER_SECONDS = 120


def run_worker(settings: Settings, redis_url: str) -> int:
    """Serves until SIGTERM, finishes the work in hand, and returns the exit code."""
    try:
        model = ServingModel(
            settings.store, settings.fanyi_threads, settings.fanyi_cached_sentences
        )
        model.warm_up()
    except FanyiError as error:
        raise SetupError(str(error)) from error
    gc.freeze()  # or each full collection would walk all of Paddle, in the middle of a request

    # The alarm is unhandled, so it ends a stuck worker even inside C code, to be restarted.
    batcher = Batcher(model.translate, model.refresh, lambda: signal.alarm(2 * STUCK_AFTER_SECONDS))
    redis = connect(redis_url)
    ready = threading.Event()
    heartbeat = Heartbeat(
        redis,
        "worker",
        lambda: ready.is_set() and batcher.seconds_without_progress() < STUCK_AFTER_SECONDS,
        lambda: json.dumps({into: folder.name for into, folder in model.folders.items()}),
    )

    def announce(**_: Any) -> None:
        ready.set()
        heartbeat.beat()
        log.info("Ready")

    signals.worker_ready.connect(announce, weak=False)
    worker = create_worker(redis_url, CHAT, ChatTask(redis, batcher), threads=TASK_THREADS)
    with heartbeat, keep_rewriting(redis), Launcher(redis_url):
        worker.start()
    return int(worker.exitcode or 0)
