"""Logging that keeps people's text out."""

import logging
import traceback
from typing import Any


class TextlessFormatter(logging.Formatter):
    def formatException(self, ei: Any) -> str:  # noqa: N802
        """Where it failed and the error's type, but not its message, which may quote the input."""
        error: BaseException = ei[1]
        while error.__cause__:
            error = error.__cause__
        return "".join(traceback.format_tb(error.__traceback__)) + type(error).__qualname__


def start_logging(service: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(TextlessFormatter(f"%(asctime)s {service} %(levelname)s %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for package in ("bot", "cli", "model", "worker"):
        logging.getLogger(package).setLevel(logging.INFO)
