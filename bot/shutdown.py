"""Lets a shutdown wait for answers, or those people would be left looking at "thinking…"."""

import asyncio
from typing import Any


def hold_shutdown(answering: set[asyncio.Task[Any]]) -> None:
    """Until the calling task ends."""
    if task := asyncio.current_task():
        answering.add(task)
        task.add_done_callback(answering.discard)
