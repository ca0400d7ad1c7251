"""The trainer: a Celery worker that runs each retrain in a child process of its own."""

import ctypes
import logging
from multiprocessing import RawValue

from celery import signals

from model.training.retrain import NICENESS
from worker.background import Periodic
from worker.queues.app import RETRAIN
from worker.queues.heartbeats import Heartbeat
from worker.queues.retrain import RetrainClient
from worker.settings import Settings
from worker.tasks.celery_worker import create_worker, lower_priority_of_children
from worker.tasks.retrain.task import RetrainTask

log = logging.getLogger(__name__)

SWEEP_SECONDS = 2


def run_trainer(settings: Settings, redis_url: str) -> int:
    """Serves until SIGTERM, and returns the exit code."""
    retrains = RetrainClient(redis_url)
    # Shared with the child, since Celery would otherwise wait for the retrain to end.
    stopping = RawValue(ctypes.c_bool)
    signals.worker_shutting_down.connect(lambda **_: setattr(stopping, "value", True), weak=False)
    signals.worker_ready.connect(lambda **_: log.info("Ready"), weak=False)
    lower_priority_of_children(NICENESS)
    worker = create_worker(
        redis_url,
        RETRAIN,
        RetrainTask(settings, retrains, lambda: stopping.value),
        task_acks_late=False,  # or Celery would deliver so long a task again and again
        worker_max_tasks_per_child=1,  # which gives its memory back
    )
    with (
        Heartbeat(retrains.redis, "trainer", lambda: True),
        Periodic("sweeper", SWEEP_SECONDS, retrains.sweep),
    ):
        worker.start()
    return int(worker.exitcode or 0)
