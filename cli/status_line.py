"""Progress on stderr."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.live import Live
from rich.text import Text

from model.wording import Phrase

LOG_EVERY_SECONDS = 10


@contextmanager
def status_line() -> Iterator[Callable[[Phrase | str], None]]:
    """Redrawn on a terminal; in a log, a line now and then."""
    if sys.stderr.isatty():
        with Live(console=Console(stderr=True), transient=True, auto_refresh=False) as live:
            yield lambda status: live.update(Text(str(status)), refresh=True)
        return
    last = time.monotonic()

    def log(status: Phrase | str) -> None:
        nonlocal last
        if time.monotonic() - last > LOG_EVERY_SECONDS:
            last = time.monotonic()
            print(status, file=sys.stderr)

    yield log
