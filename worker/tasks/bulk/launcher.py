"""Starts a worker's bulk process when there is a job, and stops it with the worker."""

import logging
import os
import subprocess
import sys
from contextlib import suppress

from redis import RedisError

from worker.background import BackgroundThread
from worker.queues.bulk.ledger import Ledger

log = logging.getLogger(__name__)

POLL_SECONDS = 0.5
PAUSE_AFTER_CRASH_SECONDS = 3
STOP_SECONDS = 15


class Launcher(BackgroundThread):
    def __init__(self, redis_url: str) -> None:
        super().__init__("launcher")
        self.ledger, self.environment = Ledger(redis_url), os.environ | {"REDIS_URL": redis_url}

    def run(self) -> None:
        while not self.stopped.wait(POLL_SECONDS):
            try:
                if self.ledger.run("has_work"):
                    self.run_process()
            except RedisError:
                pass  # Celery reports the outage
            except OSError:
                log.exception("The bulk process could not be started")
                self.stopped.wait(PAUSE_AFTER_CRASH_SECONDS)

    def run_process(self) -> None:
        # -P: a model.py in the current folder must not be taken for ours.
        command = [sys.executable, "-P", "-m", "worker.tasks.bulk.task", str(os.getpid())]
        with subprocess.Popen(command, env=self.environment, stdin=subprocess.DEVNULL) as process:
            while process.poll() is None:
                if self.stopped.wait(POLL_SECONDS):
                    process.terminate()  # it finishes the chunk in hand
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(STOP_SECONDS)
                    process.kill()
                    return
        if process.returncode:
            log.warning("The bulk process ended (%s)", process.returncode)
            self.stopped.wait(PAUSE_AFTER_CRASH_SECONDS)
