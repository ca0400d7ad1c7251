"""Keeps a few child processes running."""

import logging
import signal
import subprocess
import sys
import time
from dataclasses import dataclass, field

from worker.processes import end_with_parent
from worker.settings import SetupError

log = logging.getLogger(__name__)

STOP_SECONDS = 30
LONGEST_PAUSE_SECONDS = 60


@dataclass
class Child:
    name: str
    command: list[str]
    environment: dict[str, str] | None = field(default=None, repr=False)
    # For one that a restart can't help, if it gives up just after starting.
    advice: str | None = None
    process: subprocess.Popen[bytes] | None = None
    started_at: float = 0
    pause: float = 0
    restart_at: float = 0

    def start(self) -> None:
        self.started_at = time.monotonic()
        # In a session of its own, so that Ctrl-C reaches only the supervisor, which stops in order.
        self.process = subprocess.Popen(
            self.command,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=sys.stderr,
            start_new_session=True,
            preexec_fn=end_with_parent,
        )

    def tend(self) -> None:
        """Starts it again if it has ended, after a pause that grows while it keeps failing."""
        now = time.monotonic()
        if self.process is None:
            if now >= self.restart_at:
                self.start()
        elif (code := self.process.poll()) is not None:
            if code == SetupError.exit_code:
                raise SetupError(f"The {self.name} can't start, for the reason given above.")
            steady = now - self.started_at > LONGEST_PAUSE_SECONDS
            if self.advice and code > 0 and not steady:
                raise SetupError(
                    f"The {self.name} can't start, for the reason above. {self.advice}"
                )
            self.pause = 0.5 if steady else min(max(0.5, 2 * self.pause), LONGEST_PAUSE_SECONDS)
            self.process, self.restart_at = None, now + self.pause
            log.warning("The %s ended (%s); it restarts in %g s", self.name, code, self.pause)

    def stop(self) -> None:
        if self.process:
            self.process.terminate()
            try:
                self.process.wait(STOP_SECONDS)
            except subprocess.TimeoutExpired:
                self.process.kill()
                self.process.wait()


def supervise(children: list[Child]) -> None:
    """Runs until told to stop, then stops the children, last first."""
    received: list[int] = []
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
            signal.signal(number, lambda number, _: received.append(number))
    try:
        while not received:
            for child in children:
                child.tend()
            time.sleep(0.2)
    finally:
        for child in reversed(children):
            child.stop()
