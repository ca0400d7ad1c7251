"""Gathers what many task threads want translated into batches for the one translator."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from itertools import islice

from model.translation import Pause, Request, Translation

log = logging.getLogger(__name__)

SHORT_BYTES = 300  # up to this size, messages go together
BATCH_BYTES = 20_000
TURN_SECONDS = 0.2  # a batch works this long before shorter messages are let in

TranslateWithPauses = Callable[[Sequence[Request], Pause], list[Translation]]


class AbandonedError(Exception):
    """Nobody waits for the batch any more."""


class Submission:
    def __init__(self, requests: Sequence[Request], still_wanted: Callable[[], bool]) -> None:
        self.requests, self.still_wanted = requests, still_wanted
        self.size = sum(len(r.text.encode(errors="surrogatepass")) for r in requests)
        self.result: Future[list[Translation] | None] = Future()


class Batcher:
    """There is no timer: a batch is whatever of like size queued up during the last one.

    Between the steps of a slow batch, it translates waiting messages of under half that size.
    """

    def __init__(
        self,
        translate: TranslateWithPauses,
        upkeep: Callable[[], None] = lambda: None,
        on_progress: Callable[[], object] = lambda: None,
    ) -> None:
        """`upkeep` is called between batches, and each second when idle. `on_progress` is called
        then too, and at each turn of a batch. Both run on the batcher's thread."""
        self.translate_batch, self.upkeep, self.on_progress = translate, upkeep, on_progress
        self.waiting: list[Submission] = []
        self.changed = threading.Condition()
        self.turn_began = time.monotonic()
        threading.Thread(target=self.run, name="batcher", daemon=True).start()

    def translate(
        self, requests: Sequence[Request], still_wanted: Callable[[], bool] = lambda: True
    ) -> list[Translation] | None:
        """Blocks until done. None if it was no longer wanted before then."""
        submission = Submission(requests, still_wanted)
        with self.changed:
            self.waiting.append(submission)
            self.changed.notify()
        return submission.result.result()

    def seconds_without_progress(self) -> float:
        return time.monotonic() - self.turn_began

    def begin_turn(self) -> None:
        self.turn_began = time.monotonic()
        self.on_progress()

    def run(self) -> None:
        while True:
            with self.changed:
                self.changed.wait_for(lambda: self.waiting, timeout=1)
            self.begin_turn()
            try:
                self.upkeep()
            except Exception:
                log.exception("The model could not be changed")
            with self.changed:
                batch = self.take_like(self.waiting[0].size) if self.waiting else []
            if batch:
                self.serve(batch)

    def take_like(self, size: float, most: float = float("inf")) -> list[Submission]:
        """The oldest submissions of about that size, so that none waits for a far longer one."""
        low, high = (
            (0, SHORT_BYTES) if size <= SHORT_BYTES else (max(SHORT_BYTES + 1, size // 2), size)
        )
        batch, room = [], BATCH_BYTES
        for submission in self.waiting:
            if room > 0 and low <= submission.size <= min(high, most):
                batch.append(submission)
                room -= submission.size
        self.waiting = [submission for submission in self.waiting if submission not in batch]
        return batch

    def pause(self, batch: list[Submission]) -> None:
        if self.seconds_without_progress() < TURN_SECONDS:
            return
        if not any(submission.still_wanted() for submission in batch):
            raise AbandonedError
        most = max(submission.size for submission in batch) / 2
        with self.changed:
            shortest = min((submission.size for submission in self.waiting), default=most)
            shorter = self.take_like(shortest, most) if shortest < most else []
        self.begin_turn()
        if shorter:
            self.serve(shorter)
            self.begin_turn()

    def serve(self, batch: list[Submission]) -> None:
        try:
            wanted = [submission for submission in batch if submission.still_wanted()]
            requests = [request for submission in wanted for request in submission.requests]
            results = iter(self.translate_batch(requests, lambda: self.pause(wanted)))
        except AbandonedError:
            wanted = []
        except Exception as error:
            if len(batch) == 1:
                batch[0].result.set_exception(error)
                return
            for submission in batch:  # alone, only the bad one fails
                self.serve([submission])
            return
        for submission in batch:
            count = len(submission.requests)
            submission.result.set_result(
                list(islice(results, count)) if submission in wanted else None
            )
