"""The `fanyi` command. It imports little, so that Ctrl-C is handled from the first moment."""

import os
import sys

from model.errors import FanyiError

INTERRUPTED, PIPE_CLOSED = 130, 141  # as a shell reports those signals


def open_stdout() -> None:
    """Always buffered and blocking, since otherwise a write may take only a part."""
    if sys.stdout is None:
        raise FanyiError("Standard output is closed.")
    if not sys.stdout.isatty():
        os.set_blocking(sys.stdout.fileno(), True)
    sys.stdout = open(  # noqa: SIM115
        sys.stdout.fileno(), "w", 1, "utf-8", "surrogateescape", closefd=False
    )


def run() -> None:
    open_stdout()
    from cli.app import app

    try:
        try:
            app(prog_name="fanyi")
        finally:
            sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python tries again
        if isinstance(error, BrokenPipeError):
            sys.exit(PIPE_CLOSED)
        problem = f"{error.filename} can't be used" if error.filename else "The output is cut short"
        raise FanyiError(f"{problem}: {error.strerror or error}.") from None


def main() -> None:
    try:
        run()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except FanyiError as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_code)
