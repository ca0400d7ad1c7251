"""The trainer service. It runs each retrain in a child process, which it can stop at once."""

import logging
import os
import secrets
import subprocess
import sys
import threading
from contextlib import suppress

from redis import RedisError

from model.errors import FanyiError
from model.training.request import RetrainRequest
from model.training.workspace import discard_unfinished
from worker.processes import end_with_parent, stop_event
from worker.queues.connection import OutageError
from worker.queues.heartbeats import Heartbeat
from worker.queues.retrain import RetrainClient, RetrainState
from worker.settings import Settings

log = logging.getLogger(__name__)

POLL_SECONDS = 0.5
MAX_STARTS = 8
GIVEN_UP = f"The trainer was killed {MAX_STARTS} times during this run; is it short of memory?"


def run_trainer(settings: Settings, redis_url: str) -> None:
    retrains, stop, name = RetrainClient(redis_url), stop_event(), secrets.token_hex(8)
    with Heartbeat(retrains.redis, "trainer", lambda: True):
        log.info("Ready")
        while not stop.wait(POLL_SECONDS):
            with suppress(RedisError, OutageError):
                if (request := retrains.running()) and retrains.lease(name):
                    if retrains.count_starts(1) > MAX_STARTS:
                        retrains.end(request, RetrainState.FAILED, GIVEN_UP)
                    else:
                        watch(request, retrains, name, stop, settings, redis_url)


def watch(
    request: RetrainRequest,
    retrains: RetrainClient,
    name: str,
    stop: threading.Event,
    settings: Settings,
    url: str,
) -> None:
    log.info("Training %s", request.name)
    # -P: a model.py in the current folder must not be taken for ours.
    command = [sys.executable, "-P", "-m", "worker.tasks.retrain.task", request.name]
    environment = os.environ | {"REDIS_URL": url}
    with subprocess.Popen(command, env=environment, preexec_fn=end_with_parent) as process:
        while process.poll() is None and not stop.wait(POLL_SECONDS):
            with suppress(RedisError, OutageError):  # training goes on without Redis
                if retrains.running() != request or not retrains.lease(name):
                    break
        process.kill()
    latest = retrains.latest()
    if stop.is_set():
        retrains.count_starts(-1)  # no crash; it resumes with the next trainer
    elif latest and latest.state is RetrainState.CANCELLED:
        with suppress(FanyiError):
            discard_unfinished(settings.fanyi_home)
