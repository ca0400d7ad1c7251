"""One worker's memory over 100,000 varied messages, in both directions and every size of batch.

It is the resident memory of the process for chat, and the PSS of the two idle ones for files.

python -m benchmarks.memory
"""

import random
from itertools import product

from benchmarks.cluster import mebibytes, temporary_cluster
from model.training.shipped import training_pairs
from worker.queues.chat.client import ChatClient

MESSAGES = 100_000
OPENERS = [("", ""), ("well, ", "嗯，"), ("ok so ", "所以")]


def main() -> None:
    chance = random.Random(0)
    messages = [
        opener + text
        for pair, openers in product(training_pairs(25_000), OPENERS)
        for opener, text in zip(openers, pair, strict=True)
    ]
    messages = chance.sample(messages, MESSAGES)
    with temporary_cluster() as cluster, ChatClient(cluster.url, 500) as queue:
        cluster.start_redis()
        worker, done = cluster.start_worker(), 0
        print(f"Idle: {mebibytes(worker.pid, 'Rss', 'Pss'):.0f} MiB")
        for mark in range(MESSAGES // 10, MESSAGES + 1, MESSAGES // 10):
            while done < mark:
                size = min(chance.choice([1, chance.randint(1, 400)]), mark - done)
                queue.submit(messages[done : done + size], None).result()
                done += size
            print(f"After {done:,}: {mebibytes(worker.pid, 'Rss', 'Pss'):.0f} MiB", flush=True)


if __name__ == "__main__":
    main()
