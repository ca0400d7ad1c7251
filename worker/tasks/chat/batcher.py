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
class Job:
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
        self.jobs: queue.SimpleQueue[Job] = queue.SimpleQueue()
        self.busy_since: float | None = None
        threading.Thread(target=self.run, name="batcher", daemon=True).start()

    def translate(
        self, requests: Sequence[Request], still_wanted: Callable[[], bool] = lambda: True
    ) -> list[Translation] | None:
        """Blocks until done. None if, when its turn came, the job was no longer wanted."""
        job = Job(requests, still_wanted)
        self.jobs.put(job)
        return job.result.result()

    def seconds_on_batch(self) -> float:
        since = self.busy_since
        return 0 if since is None else time.monotonic() - since

    def run(self) -> None:
        while True:
            try:
                batch = [self.jobs.get(timeout=1)]
            except queue.Empty:
                batch = []
            self.busy_since = time.monotonic()
            try:
                self.upkeep()
            except Exception:
                log.exception("The model could not be changed")
            characters = sum(job.characters for job in batch)
            while batch and characters < BATCH_CHARACTERS and not self.jobs.empty():
                batch.append(self.jobs.get())
                characters += batch[-1].characters
            if batch:
                self.serve(batch)
            self.busy_since = None

    def serve(self, batch: list[Job]) -> None:
        try:
            wanted = [job for job in batch if job.still_wanted()]
            results = iter(self.translate_batch([r for job in wanted for r in job.requests]))
        except Exception as error:
            if len(batch) == 1:
                batch[0].result.set_exception(error)
                return
            for job in batch:  # alone, only the bad one fails
                self.serve([job])
            return
        for job in wanted:
            job.result.set_result(list(islice(results, len(job.requests))))
        for job in batch:
            if not job.result.done():
                job.result.set_result(None)
