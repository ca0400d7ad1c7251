"""Real processes for the tests: redis-server, and `fanyi` as a user would start it."""

import base64
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from redis import RedisError

from worker.connection import connect
from worker.jobs.client import JobClient
from worker.presence import alive
from worker.settings import Settings

FANYI = str(Path(sys.executable).with_name("fanyi"))
BOT_ID = 123456789012345678
TOKEN = f"{base64.urlsafe_b64encode(str(BOT_ID).encode()).decode().rstrip('=')}.made.up"


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(RedisError):
            if result := condition():
                return result
        time.sleep(0.05)
    raise TimeoutError(f"still false after {seconds} s")


def kill(process):
    """With its children, as when a container dies."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Host:
    """A folder to work in, and the processes started there. None of them can reach Discord."""

    def __init__(self, folder):
        self.folder = folder
        self.processes = []
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.redis = connect(self.url)
        ours = ("FANYI_", "REDIS_URL", "DISCORD_")
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith(ours)} | {
            "FANYI_HOME": str(folder / "home"),
            "PYTHONPATH": str(Path(__file__).parent / "offline_discord"),
        }

    def start(self, *command, **environment):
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

    def run(self, *arguments, stdin=b"", **environment):
        done = subprocess.run(
            [FANYI, *arguments],
            input=stdin,
            cwd=self.folder,
            env=self.environment | environment,
            capture_output=True,
            timeout=180,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        return done

    def start_redis(self, command=("redis-server", "--appendonly", "yes", "--save", "")):
        process = self.start(*command, "--bind", "127.0.0.1", "--port", str(self.port))
        wait_for(self.redis.ping)
        return process

    def start_worker(self, command=(FANYI, "worker")):
        process = self.start(*command, REDIS_URL=self.url)
        name = f"{socket.gethostname()}:{process.pid}"
        wait_for(lambda: process.poll() is not None or name in alive(self.redis, "worker"))
        assert process.poll() is None, self.log
        return process

    def jobs(self, **limits):
        return JobClient(self.url, Settings(_env_file=None, **limits))

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def close(self):
        for process in self.processes:
            kill(process)
