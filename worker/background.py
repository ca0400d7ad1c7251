"""Threads that run for the length of a `with` block."""

import logging
import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Self

from worker.queues.app import BROKER_ERRORS
from worker.queues.connection import OutageError

log = logging.getLogger(__name__)

# A forked child inherits every lock that another thread holds, and would wait on it for ever.
# So Celery forks its pool only while no periodic action runs.
no_fork = threading.RLock()
os.register_at_fork(
    before=no_fork.acquire, after_in_parent=no_fork.release, after_in_child=no_fork.release
)


class BackgroundThread(ABC):
    def __init__(self, name: str) -> None:
        self.stopped = threading.Event()
        self.thread = threading.Thread(target=self.run, name=name, daemon=True)

    def __enter__(self) -> Self:
        self.thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stopped.set()
        self.thread.join()

    @abstractmethod
    def run(self) -> None:
        """Must return soon after `stopped` is set."""


class Periodic(BackgroundThread):
    """Calls `action` at once, and then at intervals, whether or not it fails."""

    def __init__(self, name: str, seconds: float, action: Callable[[], object]) -> None:
        super().__init__(name)
        self.seconds, self.action = seconds, action

    def run(self) -> None:
        while not self.stopped.is_set():
            with no_fork:
                try:
                    self.action()
                except (*BROKER_ERRORS, OutageError):
                    pass  # Celery reports the outage
                except Exception:
                    log.exception("The %s thread failed, and tries again", self.thread.name)
            self.stopped.wait(self.seconds)
