"""`fanyi bot`."""

from cli.local_queue import require_queue
from worker.logs import start_logging
from worker.settings import load_settings


def bot() -> None:
    """Run the Discord bot."""
    from bot.service import run_bot

    start_logging("bot")
    settings = load_settings()
    run_bot(settings, require_queue(settings))
