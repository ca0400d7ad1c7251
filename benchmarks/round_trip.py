"""The whole path through Redis, with caches off.

python -m benchmarks.round_trip CHAT.tsv
"""

import statistics
import sys
import time
from pathlib import Path

from benchmarks.cluster import temporary_cluster
from model.networks.checkpoint import BUNDLED
from model.store.loading import load_translator
from model.training.corpus import read_corpus
from model.translation import Request
from worker.queues.chat.client import ChatClient

AT_ONCE = 200
BURSTS = 5


def spread(seconds: list[float]) -> str:
    cuts = statistics.quantiles(seconds, n=20)
    return f"p50 {1000 * cuts[9]:.1f} ms, p95 {1000 * cuts[18]:.1f} ms"


def time_one(queue: ChatClient, message: str) -> float:
    start = time.perf_counter()
    queue.submit([message], None).result()
    return time.perf_counter() - start


def burst_rate(queue: ChatClient, messages: list[str]) -> float:
    start = time.perf_counter()
    for future in [queue.submit([message], None) for message in messages]:
        future.result()
    return len(messages) / (time.perf_counter() - start)


def main(chat: Path) -> None:
    messages = [pair.english for pair in read_corpus(chat).pairs[:AT_ONCE]]
    translator, here, queued = load_translator(BUNDLED, 1), [], []
    with temporary_cluster() as cluster, ChatClient(cluster.url, 500) as queue:
        cluster.environment |= {"FANYI_CACHED_SENTENCES": "0", "FANYI_THREADS": "1"}
        cluster.start_redis()
        cluster.start_worker()
        for message in messages * 2:  # the first pass compiles the kernels
            start = time.perf_counter()
            translator.translate([Request(message)])
            here.append(time.perf_counter() - start)
            queued.append(time_one(queue, message))
        here, queued = here[len(messages) :], queued[len(messages) :]
        print(f"A lone message in process: {spread(here)}; through the queue: {spread(queued)}")
        print(f"The queue's cost: {spread([q - h for q, h in zip(queued, here, strict=True)])}")
        for workers in (1, 2):
            rate = statistics.median(burst_rate(queue, messages) for _ in range(BURSTS))
            print(f"{len(messages)} at once, {workers} worker(s): {rate:.0f} requests a second")
            if workers == 1:
                cluster.start_worker()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
