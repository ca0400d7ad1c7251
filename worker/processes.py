"""How our processes end, or are interrupted."""

import ctypes
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

PR_SET_PDEATHSIG = 1


def end_with_parent() -> None:
    """For a child to call. On Linux, even `kill -9` of its parent then leaves no orphan."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)


class TimeLimitError(Exception):
    """No FanyiError, so that the interrupted code can't take it for a failure of its own."""


@contextmanager
def processor_time_limit(seconds: float) -> Iterator[None]:
    """Only for the main thread."""

    def interrupt(*_: object) -> NoReturn:
        raise TimeLimitError

    signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
