"""`fanyi bot`."""

import logging
import signal
import sys
import threading
from typing import Annotated

import typer

from cli.local_queue import require_queue
from worker.logs import start_logging
from worker.settings import load_settings

log = logging.getLogger(__name__)


def bot(
    wait: Annotated[
        bool, typer.Option("--wait", help="With no token, idle instead of failing.")
    ] = False,
) -> None:
    """Run the Discord bot."""
    from bot.service import run_bot
    from bot.token import NO_TOKEN

    start_logging("bot")
    settings = load_settings()
    if wait and not settings.discord_token:  # Compose would only start it again and again
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        log.warning(
            "The queue runs, but not the bot. %s Then run `docker compose up -d`.", NO_TOKEN
        )
        threading.Event().wait()
    run_bot(settings, require_queue(settings))
