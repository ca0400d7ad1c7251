"""The ledger's script and connections, which its two sides share."""

from pathlib import Path
from typing import Any

from worker.queues.connection import TRANSFER_SECONDS, connect

SCRIPT = Path(__file__).with_name("ledger.lua").read_text()
ENDED_KEY = "fanyi:jobs:ended"


def job_key(job_id: str) -> str:
    return f"fanyi:job:{job_id}"


class Ledger:
    def __init__(self, url: str) -> None:
        self.redis = connect(url)
        self.patient_redis = connect(url, TRANSFER_SECONDS)
        self.script = self.redis.register_script(SCRIPT)

    def run(self, step: str, *arguments: str | bytes | float, patient: bool = False) -> Any:
        client = self.patient_redis if patient else self.redis
        return self.script(args=[step, *arguments], client=client)
