"""The Celery worker for files, which `fanyi worker` starts beside the one for chat.

Paddle holds the GIL while it computes, so a thread would hold chat up. A process at low priority
gives way to it at once, and a file that crashes or hangs that process leaves chat running.
"""

import logging
import os
import signal
from collections.abc import Sequence
from functools import cached_property

from billiard.pool import EX_RECYCLE
from redis import RedisError

from model.language import Language
from model.store.serving import ServingModel
from model.translation import Request, Translation
from worker.background import Periodic
from worker.queues.app import BULK
from worker.queues.bulk.ledger import Ledger
from worker.queues.heartbeats import BEAT_SECONDS, beat, process_name
from worker.settings import Settings
from worker.tasks.bulk import piece
from worker.tasks.bulk.task import run_piece
from worker.tasks.bulk.work import REMEMBERED_SENTENCES
from worker.tasks.celery_worker import create_worker, lower_priority_of_children

log = logging.getLogger(__name__)

NICENESS = 10
SWEEP_SECONDS = 2
# Then the child ends, which frees its model and forgets its sentences. Celery forks a new one.
IDLE_SECONDS = 240


class BulkTask:
    """Runs in Celery's child process, and loads the model when a piece first needs it."""

    def __init__(self, settings: Settings, ledger: Ledger) -> None:
        self.settings, self.ledger = settings, ledger

    @cached_property
    def model(self) -> ServingModel:
        return ServingModel(self.settings.store, self.settings.fanyi_threads, REMEMBERED_SENTENCES)

    def __call__(self, job_id: str, name: str) -> None:
        signal.alarm(0)
        try:
            if job := self.ledger.find(job_id):
                fingerprint = self.refresh_model(job.plan.target.language) if job.plan else ""
                run_piece(self.ledger, job_id, name, fingerprint, self.translate)
        except RedisError:
            pass  # Celery reports the outage, and a sweep queues the piece again
        except Exception:
            log.exception("A piece of job %s could not be done, and is tried again", job_id)
        signal.signal(signal.SIGALRM, lambda *_: os._exit(EX_RECYCLE))
        signal.alarm(IDLE_SECONDS)

    def refresh_model(self, into: Language) -> str:
        """Returns the fingerprint of the model that writes that language."""
        before = {*self.model.fingerprints.values()}
        self.model.refresh()
        for retired in before - {*self.model.fingerprints.values()}:
            self.ledger.run("retire", retired)
        return self.model.fingerprint(into)

    def translate(self, requests: Sequence[Request]) -> list[Translation]:
        return self.model.translate(requests)


def run_bulk_worker(settings: Settings, redis_url: str) -> int:
    ledger = Ledger(redis_url)
    lower_priority_of_children(NICENESS)
    worker = create_worker(
        redis_url, BULK, BulkTask(settings, ledger), task_time_limit=piece.TIME_LIMIT_SECONDS
    )

    def beat_for_child() -> None:
        """The child's own beats would be late on a busy host, and it would be taken for dead."""
        for pid in worker.pool.info.get("processes", []) if worker.pool.active else []:
            beat(ledger.redis, "bulk", process_name(pid))

    with (
        Periodic("heartbeat", BEAT_SECONDS, beat_for_child),
        Periodic("sweeper", SWEEP_SECONDS, ledger.sweep),
    ):
        worker.start()
    return int(worker.exitcode or 0)
