"""What the trainer does with a retrain."""

import logging
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from redis import RedisError

from model.errors import FanyiError
from model.training import upgrade_record
from model.training.request import RetrainRequest
from model.training.workspace import discard_unfinished
from model.wording import Phrase, phrase, translatable
from worker.queues.connection import OutageError
from worker.queues.retrain import RetrainClient, RetrainState
from worker.settings import Settings
from worker.tasks.retrain.running import carry_out
from worker.tasks.retrain.watchdog import Interrupted, Watchdog

log = logging.getLogger(__name__)

HUNG_AFTER_SECONDS = 3600
MAX_STARTS = 8
GIVEN_UP = translatable(
    "The trainer was killed {count} times during this run; is it short of memory?"
)
FAILED = translatable("Something went wrong while training; the trainer's log says where.")

Outcome = tuple[RetrainState, Phrase, bytes]  # the state, the report or the reason, the loss curve


@dataclass(frozen=True)
class RetrainTask:
    """Runs in a child process of Celery's, which ends with it."""

    settings: Settings
    retrains: RetrainClient
    is_shutting_down: Callable[[], bool]

    def __call__(self, name: str) -> None:
        lock = self.retrains.lock()
        with suppress(RedisError, OutageError):  # a sweep queues it again
            if not lock.acquire():
                return
            try:
                request = self.retrains.running()
                if request and request.name == name:
                    self.attempt(
                        request, Watchdog(request, self.retrains, lock, self.is_shutting_down)
                    )
            finally:
                lock.release()

    def attempt(self, request: RetrainRequest, watchdog: Watchdog) -> None:
        retrains, corpus = self.retrains, self.retrains.corpus()
        if retrains.count_starts(1) > MAX_STARTS:
            self.record(request, (RetrainState.FAILED, phrase(GIVEN_UP, count=MAX_STARTS), b""))
            return
        if not request.is_automatic:
            log.info("Starting %s", request.name)
            self.postpone_upgrade()
        with suppress(Interrupted), watchdog:
            self.record(request, self.train(request, corpus, watchdog))
        latest = retrains.latest()
        if not latest or latest.request != request:
            return  # another has taken its place, and its files stay for a run that resumes
        if latest.state is RetrainState.CANCELLED:
            with suppress(FanyiError):
                discard_unfinished(self.settings.fanyi_home, request)
        elif latest.state is RetrainState.RUNNING:
            retrains.count_starts(-1)  # it was stopped, not killed, and the next trainer resumes it

    def train(self, request: RetrainRequest, corpus: bytes | None, watchdog: Watchdog) -> Outcome:
        def report(status: Phrase) -> None:
            signal.alarm(HUNG_AFTER_SECONDS)  # unhandled, so it ends the process even inside C code
            with suppress(RedisError):
                if not self.retrains.update(request, status):
                    raise Interrupted
            watchdog.raise_if_fired()

        try:
            return RetrainState.DONE, *carry_out(request, corpus, self.settings, report)
        except FanyiError as error:
            return RetrainState.FAILED, error.phrase, b""
        except Exception:
            watchdog.raise_if_fired()  # inside a hook, Paddle turns an interruption into an error
            log.exception("Training %s failed", request.name)
            return RetrainState.FAILED, phrase(FAILED), b""

    def postpone_upgrade(self) -> None:
        """Also around an operator's run, or an upgrade would at once replace its outcome."""
        with suppress(FanyiError):
            upgrade_record.postpone(self.settings.fanyi_home)

    def record(self, request: RetrainRequest, outcome: Outcome) -> None:
        self.postpone_upgrade()
        if request.is_automatic:
            failed, summary = outcome[0] is RetrainState.FAILED, " ".join(str(outcome[1]).split())
            log.info(
                "The models' upgrade %s. %s",
                "is tried again in a day" if failed else "is done",
                summary,
            )
        while True:
            with suppress(RedisError):
                return self.retrains.end(request, *outcome)
            time.sleep(1)
