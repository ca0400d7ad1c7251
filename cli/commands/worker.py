"""`fanyi worker`."""

import typer

from cli.local_queue import require_queue
from worker.logs import start_logging
from worker.settings import load_settings


def worker() -> None:
    """Run one translation worker."""
    from worker.tasks.chat.service import run_worker

    start_logging("worker")
    settings = load_settings()
    raise typer.Exit(run_worker(settings, require_queue(settings)))
