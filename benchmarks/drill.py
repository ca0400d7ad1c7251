"""Mixed load, while services are killed and Redis is frozen. It fails if anything is lost.

python -m benchmarks.drill [MINUTES]
"""

import itertools
import signal
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from benchmarks.cluster import Cluster, kill, mebibytes, temporary_cluster, wait_for
from model.errors import FanyiError
from model.store.manifest import Architecture
from model.training.request import new_request
from model.training.shipped import shipped_pairs
from model.translation import Translation
from worker.queues.bulk.client import JobClient
from worker.queues.bulk.job import Inputs, new_record
from worker.queues.bulk.options import Options
from worker.queues.chat.client import ChatClient
from worker.queues.connection import OutageError
from worker.queues.retrain import RetrainClient, RetrainState
from worker.settings import Settings

FAULT_EVERY_SECONDS = 25
FREEZE_SECONDS = 8
JOB_LINES = 2000
TRAINING_PAIRS = 800
MOST_GROWTH = 1.1
PATIENCE_SECONDS = 600


def numbered(lines: list[str], start: int) -> Iterator[tuple[str, str]]:
    """Each line carries a mention, which comes back whatever the words."""
    for number in itertools.count(start):
        yield f"<@{number}>", f"<@{number}> {lines[number % len(lines)]}"


def keep_chatting(url: str, lines: list[str], stop: threading.Event) -> Counter[str]:
    outcomes = Counter[str]()
    waiting: list[tuple[str, Future[list[Translation]]]] = []
    with ChatClient(url, 500) as queue:
        for mention, text in numbered(lines, 0):
            waiting.append((mention, queue.submit([text], None)))
            stopping = stop.wait(0.2)
            while waiting and (stopping or waiting[0][1].done()):
                mention, future = waiting.pop(0)
                try:
                    assert mention in future.result(PATIENCE_SECONDS)[0].text
                    outcomes["answered"] += 1
                except FanyiError as refusal:
                    outcomes[str(refusal)] += 1
            if stopping:
                break
    return outcomes


def keep_a_job_running(url: str, owner: int, lines: list[str], stop: threading.Event) -> int:
    """Returns how many came back whole."""
    jobs, source, count = JobClient(url, Settings()), numbered(lines, owner * 10_000), 0
    while not stop.is_set():
        mentions, texts = zip(*itertools.islice(source, JOB_LINES), strict=True)
        output = run_job(jobs, str(owner), "\n".join(texts).encode()).decode().split("\n")
        assert all(mention in line for mention, line in zip(mentions, output, strict=True))
        assert sum(line.isascii() for line in output) < JOB_LINES / 100
        count += 1
    return count


def run_job(jobs: JobClient, owner: str, content: bytes) -> bytes:
    record = new_record(owner, "drill.txt", Options(), jobs.settings)
    while True:
        with suppress(OutageError):
            if not jobs.find(record.id):  # a timeout may have hidden a success
                jobs.submit(record, Inputs(content))
            break
        time.sleep(1)
    wait_for(lambda: jobs.get(owner, record.id).has_ended, PATIENCE_SECONDS, pause=0.5)
    output = wait_for(lambda: jobs.output(jobs.get(owner, record.id)))
    while True:
        with suppress(OutageError):
            jobs.remove_all(owner)
            return output
        time.sleep(1)


class FaultInjector:
    def __init__(self, cluster: Cluster, lines: list[str]) -> None:
        self.cluster = cluster
        self.redis = cluster.start_redis()
        self.survivor = cluster.start_worker()  # never killed, so that a leak would show
        warm_up(cluster.url, lines)
        self.services = {
            "worker": cluster.start_worker(),
            "trainer": cluster.start_service("trainer"),
        }
        self.faults = Counter[str]()

    def inject(self, fault: str) -> None:
        self.faults[fault] += 1
        if fault in self.services:
            kill(self.services[fault])
            self.services[fault] = self.cluster.fanyi(fault)
        elif fault == "redis":
            kill(self.redis)
            self.redis = self.cluster.start_redis()
        else:
            self.redis.send_signal(signal.SIGSTOP)
            time.sleep(FREEZE_SECONDS)
            self.redis.send_signal(signal.SIGCONT)


def warm_up(url: str, lines: list[str]) -> None:
    """A worker grows until it has met each size of batch, and that is no leak."""
    with ChatClient(url, 500) as queue:
        for size in [*range(1, 16), *range(16, 160, 16)]:
            queue.submit(lines[-size * size :][:size], None).result()


def lasting_keys(cluster: Cluster) -> set[bytes]:
    """Those with no expiry, but for Celery's routing table and the latest retrain's report."""
    keys = {key for key in cluster.redis.scan_iter() if cluster.redis.ttl(key) == -1}
    return {key for key in keys if not key.startswith(b"_kombu.binding")} - {b"fanyi:training"}


def main(minutes: float) -> None:
    pairs, stop = shipped_pairs(25_000), threading.Event()
    lines = [pair.english for pair in pairs if "<" not in pair.english]
    corpus = "".join(f"{english}\t{chinese}\n" for english, chinese in pairs[:TRAINING_PAIRS])
    with temporary_cluster() as cluster, ThreadPoolExecutor() as pool:
        injector, retrains, memory = FaultInjector(cluster, lines), RetrainClient(cluster.url), []
        retrains.submit(new_request(Architecture.TRANSFORMER, epochs=1), corpus.encode())
        chat = pool.submit(keep_chatting, cluster.url, lines, stop)
        owners = [pool.submit(keep_a_job_running, cluster.url, n, lines, stop) for n in (1, 2)]
        start, faults = time.monotonic(), itertools.cycle(["worker", "redis", "trainer", "freeze"])
        try:
            for tick in range(1, int(60 * minutes / FAULT_EVERY_SECONDS) + 1):
                time.sleep(max(0, start + tick * FAULT_EVERY_SECONDS - time.monotonic()))
                pids = (injector.survivor.pid, injector.redis.pid)
                memory.append(sum(mebibytes(pid, "Rss") for pid in pids))
                injector.inject(next(faults))
        finally:
            stop.set()
        print(f"Faults: {dict(injector.faults)}\nChat: {dict(chat.result())}")
        print(f"Jobs of {JOB_LINES:,} lines, all whole: {sum(owner.result() for owner in owners)}")
        wait_for(lambda: not retrains.running(), PATIENCE_SECONDS, pause=1)
        retrain = retrains.latest()
        assert retrain and retrain.state is RetrainState.DONE, retrain
        print(f"The retrain ended: {str(retrain.status).splitlines()[1]}")

        print(f"MiB before each fault: {[round(sample) for sample in memory]}")
        half = len(memory) // 2
        early, late = max(memory[:half]), max(memory[half:])
        print(f"Peak MiB of Redis and the worker left alive, by half: {early:.0f}, {late:.0f}")
        assert late < MOST_GROWTH * early and injector.survivor.poll() is None
        assert chat.result()["answered"] > chat.result().total() / 2
        wait_for(lambda: not lasting_keys(cluster))
        print("No key is left in Redis that would not expire.")


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 10)
