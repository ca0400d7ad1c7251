"""A real Redis and real services on loopback, for benchmarks and tests to load and to break."""

import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from redis import RedisError

from worker.queues.connection import OutageError, connect
from worker.queues.heartbeats import Role, alive

FANYI = str(Path(sys.executable).with_name("fanyi"))
REDIS = ("redis-server", "--appendonly", "yes", "--save", "")

Process = subprocess.Popen[bytes]
Result = TypeVar("Result")


def wait_for(condition: Callable[[], Result], seconds: float = 90, pause: float = 0.05) -> Result:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(RedisError, OutageError):
            if result := condition():
                return result
        time.sleep(pause)
    raise TimeoutError(f"still false after {seconds} s")


def kill(process: Process) -> None:
    """With its children, as when a container dies."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def mebibytes(pid: int, measure: str = "Pss", of_children: str = "") -> float:
    """Of a process and its children. Pss counts shared pages once. Linux only."""
    with suppress(OSError):
        found = re.search(rf"{measure}: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        children = [int(child) for path in lists for child in path.read_text().split()]
        return int(found[1] if found else 0) / 1024 + sum(
            mebibytes(c, of_children or measure) for c in children
        )
    return 0


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


class Cluster:
    """A folder to work in, and the processes started there."""

    def __init__(self, folder: Path) -> None:
        self.port = free_port()
        self.folder, self.url = folder, f"redis://127.0.0.1:{self.port}/0"
        self.redis = connect(self.url)
        self.processes: list[Process] = []
        ours = ("FANYI_", "REDIS_URL", "DISCORD_")
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith(ours)}
        self.environment["FANYI_HOME"] = str(folder / "home")
        # Nothing here may reach the real sites, even by a mistake.
        self.environment["FANYI_DOWNLOAD_MODELS"] = "false"
        for address in ("FANYI_MODELS_URL", "FANYI_CORPUS_URL", "HF_ENDPOINT"):
            self.environment[address] = f"http://127.0.0.1:{free_port()}"

    def start(self, *command: str, **environment: str) -> Process:
        with (self.folder / "log").open("ab") as log:
            process = subprocess.Popen(
                command,
                cwd=self.folder,
                env=self.environment | environment,
                stdout=log,
                stderr=log,
                process_group=0,
            )
        self.processes.append(process)
        return process

    def fanyi(self, *arguments: str) -> Process:
        return self.start(FANYI, *arguments, REDIS_URL=self.url)

    def start_redis(self, command: Sequence[str] = REDIS) -> Process:
        process = self.start(*command, "--bind", "127.0.0.1", "--port", str(self.port))
        wait_for(self.redis.ping)
        return process

    def start_service(self, role: Role, command: Sequence[str] = ()) -> Process:
        process = self.start(*(command or (FANYI, role)), REDIS_URL=self.url)
        wait_for(lambda: process.poll() is not None or process.pid in self.pids(role))
        assert process.poll() is None, self.log
        return process

    def pids(self, role: Role) -> set[int]:
        """Of the processes that have a heartbeat in that role."""
        return {int(name.rpartition(":")[2]) for name in alive(self.redis, role)}

    def start_worker(self, command: Sequence[str] = ()) -> Process:
        return self.start_service("worker", command)

    @property
    def log(self) -> str:
        return (self.folder / "log").read_text()

    def close(self) -> None:
        for process in self.processes:
            kill(process)


@contextmanager
def temporary_cluster() -> Iterator[Cluster]:
    with tempfile.TemporaryDirectory() as folder, closing(Cluster(Path(folder))) as cluster:
        yield cluster
