"""Real processes for the tests: redis-server, and `fanyi` as a user would start it."""

import base64
import json
import subprocess
from pathlib import Path

import yaml

from benchmarks.cluster import FANYI, Cluster
from tests.support.paths import ROOT
from worker.queues.bulk.client import JobClient
from worker.settings import Settings

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
BOT_ID = 123456789012345678
TOKEN = f"{base64.urlsafe_b64encode(str(BOT_ID).encode()).decode().rstrip('=')}.made.up"


class Host(Cluster):
    """None of its processes can reach Discord."""

    def __init__(self, folder):
        super().__init__(folder)
        self.environment["PYTHONPATH"] = str(Path(__file__).parent / "startup")

    def change_constants(self, constants):
        """In the processes started from now on, so that no test waits for minutes."""
        self.environment["TEST_CONSTANTS"] = json.dumps(constants)

    def allow_faults(self):
        """In the processes started from now on; startup/faults.py has the words."""
        self.environment["TEST_FAULTS"] = "1"

    def stalled_pids(self):
        path = self.folder / "stalled"
        return [int(pid) for pid in path.read_text().split()] if path.exists() else []

    def end_stall(self):
        (self.folder / "stalled").unlink()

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

    def jobs(self, **limits):
        return JobClient(self.url, Settings(_env_file=None, **limits))
