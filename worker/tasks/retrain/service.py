"""The trainer: a Celery worker that runs each retrain in a child process of its own."""

import ctypes
import logging
from contextlib import suppress
from multiprocessing import RawValue

from celery import signals

from model.errors import FanyiError
from model.training import upgrade_record
from model.training.request import upgrade_request
from model.training.retrain import NICENESS
from worker.background import Periodic
from worker.queues.app import RETRAIN
from worker.queues.heartbeats import Heartbeat
from worker.queues.retrain import RetrainClient, RetrainState
from worker.settings import Settings
from worker.tasks.celery_worker import create_worker, lower_priority_of_children
from worker.tasks.retrain.task import RetrainTask

log = logging.getLogger(__name__)

SWEEP_SECONDS = 2


def upgrade_if_due(settings: Settings, retrains: RetrainClient) -> None:
    home, latest = settings.fanyi_home, retrains.latest()
    with suppress(FanyiError):  # as when another trainer has just started one
        if latest and latest.request.is_upgrade and latest.state is RetrainState.CANCELLED:
            if not upgrade_record.read_record(home).is_settled:
                upgrade_record.settle(home)
        elif not retrains.running() and upgrade_record.is_due(settings.store):
            # It also shows that the folder can be written, or a failure could not be noted there.
            upgrade_record.write_record(home, upgrade_record.UpgradeRecord())
            retrains.submit(upgrade_request(is_automatic=True), None)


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

    def sweep() -> None:
        retrains.sweep()
        if settings.fanyi_download_models:
            upgrade_if_due(settings, retrains)

    with (
        Heartbeat(retrains.redis, "trainer", lambda: True),
        Periodic("sweeper", SWEEP_SECONDS, sweep),
    ):
        worker.start()
    return int(worker.exitcode or 0)
