"""Keeps the Celery worker for files running, for as long as the one for chat does."""

import logging
import os
import subprocess
import sys
from contextlib import suppress

from worker.background import BackgroundThread

log = logging.getLogger(__name__)

POLL_SECONDS = 0.5
PAUSE_AFTER_CRASH_SECONDS = 3
STOP_SECONDS = 15


class Launcher(BackgroundThread):
    def __init__(self, redis_url: str) -> None:
        super().__init__("launcher")
        self.environment = os.environ | {"REDIS_URL": redis_url}

    def run(self) -> None:
        while not self.stopped.is_set():
            try:
                self.run_process()
            except OSError:
                log.exception("The bulk process could not be started")
            self.stopped.wait(PAUSE_AFTER_CRASH_SECONDS)

    def run_process(self) -> None:
        # -P: a model.py in the current folder must not be taken for ours.
        command = [sys.executable, "-P", "-m", "worker.tasks.bulk", str(os.getpid())]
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
