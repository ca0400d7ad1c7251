"""Gathers what many task threads want translated into batches for the one translator."""

import logging
import queue
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from itertools import islice

from model.translation import Request, Translate, Translation

log = logging.getLogger(__name__)

# Bounds the time of one batch, and so how long a newcomer waits for it to end.
BATCH_CHARACTERS = 20_000


@dataclass
class Submission:
    requests: Sequence[Request]
    still_wanted: Callable[[], bool]
    result: Future[list[Translation] | None] = field(default_factory=Future)

    @property
    def characters(self) -> int:
        return sum(len(request.text) for request in self.requests)


class Batcher:
    """There is no timer: each batch is whatever queued up while the last one was decoded."""

    def __init__(self, translate: Translate, upkeep: Callable[[], None] = lambda: None) -> None:
        """`upkeep` is called on the same thread before each batch, and each second when idle."""
        self.translate_batch, self.upkeep = translate, upkeep
        self.submissions: queue.SimpleQueue[Submission] = queue.SimpleQueue()
        self.busy_since: float | None = None
        threading.Thread(target=self.run, name="batcher", daemon=True).start()

    def translate(
        self, requests: Sequence[Request], still_wanted: Callable[[], bool] = lambda: True
    ) -> list[Translation] | None:
        """Blocks until done. None if, when its turn came, the submission was no longer wanted."""
        submission = Submission(requests, still_wanted)
        self.submissions.put(submission)
        return submission.result.result()

    def seconds_on_batch(self) -> float:
        since = self.busy_since
        return 0 if since is None else time.monotonic() - since

    def run(self) -> None:
        while True:
            try:
                batch = [self.submissions.get(timeout=1)]
            except queue.Empty:
                batch = []
            self.busy_since = time.monotonic()
            try:
                self.upkeep()
            except Exception:
                log.exception("The model could not be changed")
            characters = sum(submission.characters for submission in batch)
            while batch and characters < BATCH_CHARACTERS and not self.submissions.empty():
                batch.append(self.submissions.get())
                characters += batch[-1].characters
            if batch:
                self.serve(batch)
            self.busy_since = None

    def serve(self, batch: list[Submission]) -> None:
        try:
            wanted = [submission for submission in batch if submission.still_wanted()]
            results = iter(
                self.translate_batch([r for submission in wanted for r in submission.requests])
            )
        except Exception as error:
            if len(batch) == 1:
                batch[0].result.set_exception(error)
                return
            for submission in batch:  # alone, only the bad one fails
                self.serve([submission])
            return
        for submission in wanted:
            submission.result.set_result(list(islice(results, len(submission.requests))))
        for submission in batch:
            if not submission.result.done():
                submission.result.set_result(None)
