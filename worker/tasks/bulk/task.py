"""The process in which a worker does bulk work.

Paddle holds the GIL while it computes, so a thread would hold chat up. A process at low priority
gives way to it at once, and a file that crashes or hangs this one leaves chat running.
"""

import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from redis import RedisError

from model.errors import FanyiError
from model.store.serving import ServingModel
from model.translation import Translate
from model.wording import translatable
from worker.logs import start_logging
from worker.processes import stop_event
from worker.queues.bulk.ledger import Ledger
from worker.settings import load_settings
from worker.tasks.bulk.claims import LEASE_SECONDS, Claim, claim_next
from worker.tasks.bulk.work import REMEMBERED_SENTENCES, assemble, left_as_written, translate_chunk

log = logging.getLogger("worker.tasks.bulk.task")  # __name__ is "__main__" here

NICENESS = 10
POLL_SECONDS = 0.2
IDLE_SECONDS = 600  # then it ends, and gives its memory back
HUNG_AFTER_SECONDS = 600
MAX_TRIES = 5
FAILED = translatable("Something went wrong while putting that file together.")


@contextmanager
def holding(claim: Claim) -> Iterator[None]:
    released = threading.Event()

    def keep_renewing() -> None:
        while not released.wait(LEASE_SECONDS / 5):
            with suppress(RedisError):
                claim.renew()

    threading.Thread(target=keep_renewing, name="lease", daemon=True).start()
    signal.alarm(HUNG_AFTER_SECONDS)  # unhandled, so it ends the process even inside C code
    try:
        yield
    finally:
        signal.alarm(0)
        released.set()


def serve(claim: Claim, translate: Translate) -> None:
    """A piece that has outlived several workers is given up, or it would take them all down."""
    record, given_up = claim.record, claim.tries > MAX_TRIES
    try:
        if claim.chunk and given_up:
            log.warning("Chunk %s of job %s is left as written", claim.piece, record.id)
            claim.save(left_as_written(claim.chunk))
        elif claim.chunk:
            claim.save(translate_chunk(list(claim.chunk), record.target, claim.glossary, translate))
        elif given_up:
            claim.fail(FAILED)
        elif materials := claim.materials():
            claim.finish(*assemble(record, *materials, claim.glossary, translate))
    except RedisError:
        raise
    except FanyiError as error:
        claim.fail(str(error))
    except Exception:
        log.exception("Job %s failed", record.id)
        claim.fail(FAILED)


def serve_until(stopped: Callable[[], bool], store: Ledger, model: ServingModel) -> None:
    last_work = time.monotonic()
    while not stopped() and time.monotonic() - last_work < IDLE_SECONDS:
        before = model.fingerprint
        model.refresh()
        with suppress(RedisError):  # the lease then runs out, and the piece is done again
            if model.fingerprint != before:
                store.run("retire", before)
            if claim := claim_next(store, model.fingerprint):
                with holding(claim):
                    serve(claim, model.translate)
                last_work = time.monotonic()
                continue
        time.sleep(POLL_SECONDS)


def main(worker_pid: int) -> None:
    os.nice(NICENESS)
    start_logging("bulk")
    settings = load_settings()
    assert settings.redis_url
    model = ServingModel(settings.store, settings.fanyi_threads, REMEMBERED_SENTENCES)
    stop, store = stop_event(), Ledger(settings.redis_url)
    serve_until(lambda: stop.is_set() or os.getppid() != worker_pid, store, model)


if __name__ == "__main__":
    try:
        main(int(sys.argv[1]))
    except FanyiError as failure:
        sys.exit(str(failure))
    except KeyboardInterrupt:  # while loading
        sys.exit(0)
