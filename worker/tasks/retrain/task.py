"""The process in which the trainer carries out one retrain, at low priority."""

import logging
import os
import signal
import sys
import time
from contextlib import suppress

from redis import RedisError

from model.errors import FanyiError
from model.store.manifest import CURVE, REPORT
from model.training.request import RetrainRequest
from model.training.retrain import NICENESS, Retrain
from model.wording import Phrase, translatable
from worker.logs import start_logging
from worker.queues.connection import OutageError
from worker.queues.retrain import RetrainClient, RetrainState
from worker.settings import Settings, load_settings

log = logging.getLogger("worker.tasks.retrain.task")  # __name__ is "__main__" here

HUNG_AFTER_SECONDS = 3600
FAILED = translatable("Something went wrong while training; the trainer's log says where.")


def run_to_end(
    request: RetrainRequest, retrains: RetrainClient, settings: Settings
) -> tuple[RetrainState, str, bytes]:
    def report(status: Phrase) -> None:
        signal.alarm(HUNG_AFTER_SECONDS)  # unhandled, so it ends the process even inside C code
        with suppress(RedisError):
            if not retrains.show(request, str(status)):
                sys.exit()

    corpus = retrains.corpus()
    run = Retrain(
        request, settings.store, settings.fanyi_threads, settings.fanyi_corpus_url, report
    )
    try:
        run.run_to_end(corpus)
        folder = settings.store.folder(request.name)
        return (
            RetrainState.DONE,
            (folder / REPORT).read_text("utf-8"),
            (folder / CURVE).read_bytes(),
        )
    except FanyiError as error:
        return RetrainState.FAILED, str(error), b""
    except Exception:
        log.exception("Training %s failed", request.name)
        return RetrainState.FAILED, FAILED, b""


def main(name: str) -> None:
    os.nice(NICENESS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the service stops it
    start_logging("trainer")
    settings = load_settings()
    assert settings.redis_url
    retrains = RetrainClient(settings.redis_url)
    if (request := retrains.running()) and request.name == name:
        outcome = run_to_end(request, retrains, settings)
        while True:
            with suppress(RedisError):
                retrains.end(request, *outcome)
                return
            time.sleep(1)


if __name__ == "__main__":
    with suppress(RedisError, OutageError):  # the service starts it again
        main(sys.argv[1])
