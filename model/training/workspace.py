"""The folder in which a retrain or an upgrade keeps its checkpoint, so that it can resume."""

import fcntl
import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from model.errors import FanyiError
from model.files import plain_write_errors
from model.training.request import BUSY, RetrainRequest


@contextmanager
def workspace(home: Path, request: RetrainRequest) -> Iterator[Path]:
    """The folder of the one run that a FANYI_HOME may have at a time."""
    folder = home / ("upgrade" if request.is_upgrade else "training")
    with plain_write_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with (home / "training.lock").open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise FanyiError(BUSY) from None
            yield folder


def discard_unfinished(home: Path, request: RetrainRequest) -> None:
    with workspace(home, request) as folder:
        shutil.rmtree(folder)


def run_folder(workspace: Path, identity: str) -> Path:
    """Only a run with the same identity finds its checkpoint here. Those of others are deleted."""
    folder = workspace / f"run-{hashlib.sha256(identity.encode()).hexdigest()[:16]}"
    for other in set(workspace.glob("run-*")) - {folder}:
        shutil.rmtree(other)
    return folder
