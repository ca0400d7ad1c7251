"""Keeps a running retrain's lock, and interrupts the retrain when it has to stop."""

import signal
import threading
from collections.abc import Callable

from redis.exceptions import LockError
from redis.lock import Lock

from model.training.request import RetrainRequest
from worker.background import Periodic
from worker.queues.retrain import RetrainClient

CHECK_SECONDS = 0.5


class Interrupted(BaseException):
    """No Exception, so that the training code can't take it for a failure of its own."""


class Watchdog(Periodic):
    """Enter it on the main thread, which is the one that gets `Interrupted`."""

    def __init__(
        self,
        request: RetrainRequest,
        retrains: RetrainClient,
        lock: Lock,
        is_shutting_down: Callable[[], bool],
    ) -> None:
        super().__init__("watchdog", CHECK_SECONDS, self.check)
        self.request, self.retrains, self.lock = request, retrains, lock
        self.is_shutting_down, self.has_fired = is_shutting_down, False
        signal.signal(signal.SIGUSR2, lambda *_: self.raise_if_fired())

    def check(self) -> None:
        """While Redis is away this fails, and training goes on."""
        if self.is_shutting_down() or self.retrains.running() != self.request or not self.renew():
            self.has_fired = True
            self.stopped.set()
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGUSR2)

    def renew(self) -> bool:
        try:
            return bool(self.lock.reacquire())
        except LockError:  # it ran out, and is ours again unless another trainer has taken it
            return bool(self.lock.acquire())

    def raise_if_fired(self) -> None:
        if self.has_fired:
            raise Interrupted
