"""A real Redis and real workers on loopback, for a benchmark to load and to break. Linux only."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from redis import RedisError

from worker.connection import OutageError, connect
from worker.presence import alive


def wait_until(condition: Callable[[], object], pause: float = 0.1) -> float:
    """Returns how long it took."""
    start = time.monotonic()
    while True:
        with suppress(RedisError, OutageError):
            if condition():
                return time.monotonic() - start
        time.sleep(pause)


def kill(process: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def mebibytes(pid: int) -> float:
    """Of a process and its children, with shared pages counted once."""
    with suppress(OSError):
        found = re.search(r"Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        children = [int(child) for path in lists for child in path.read_text().split()]
        return int(found[1] if found else 0) / 1024 + sum(map(mebibytes, children))
    return 0


class Cluster:
    def __init__(self, folder: Path) -> None:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.folder, self.url = folder, f"redis://127.0.0.1:{self.port}/0"
        self.redis = connect(self.url)
        self.processes: list[subprocess.Popen[bytes]] = []

    def start(self, *command: str) -> subprocess.Popen[bytes]:
        environment = os.environ | {
            "REDIS_URL": self.url,
            "FANYI_HOME": str(self.folder),
        }
        with (self.folder / "log").open("ab") as log:
            process = subprocess.Popen(
                command, cwd=self.folder, env=environment, stdout=log, stderr=log, process_group=0
            )
        self.processes.append(process)
        return process

    def fanyi(self, *arguments: str) -> subprocess.Popen[bytes]:
        return self.start(sys.executable, "-m", "cli", *arguments)

    def start_redis(self) -> subprocess.Popen[bytes]:
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--appendonly", "yes"]
        process = self.start("redis-server", *options, "--save", "")
        wait_until(self.redis.ping)
        return process

    def start_worker(self) -> subprocess.Popen[bytes]:
        process = self.fanyi("worker")
        wait_until(lambda: f"{socket.gethostname()}:{process.pid}" in alive(self.redis, "worker"))
        return process

    def close(self) -> None:
        for process in self.processes:
            kill(process)
