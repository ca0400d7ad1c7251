"""`fanyi trainer`."""

import typer

from cli.local_queue import require_queue
from worker.logs import start_logging
from worker.settings import load_settings


def trainer() -> None:
    """Run the service that carries out retrains."""
    from worker.tasks.retrain.service import run_trainer

    start_logging("trainer")
    settings = load_settings()
    raise typer.Exit(run_trainer(settings, require_queue(settings)))
