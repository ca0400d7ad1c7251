"""What a server's memory of 50,000 entries costs a message, through a real Redis and worker.

python -m benchmarks.translation_memory PAIRS.tsv
"""

import statistics
import sys
import time
from pathlib import Path

from benchmarks.cluster import temporary_cluster
from model.text.memory.entries import MemoryEntry
from model.training.corpus import read_corpus
from model.training.shipped import training_pairs
from worker.queues.chat.client import ChatClient
from worker.queues.memories import MemoryStore

ENTRIES, SERVER, ROUNDS = 50_000, 1, 2


def main(path: Path) -> None:
    texts = [side for pair in read_corpus(path).pairs[:150] for side in pair]
    with temporary_cluster() as cluster:
        cluster.environment["FANYI_CACHED_SENTENCES"] = "0"
        cluster.start_redis()
        store, start = MemoryStore(cluster.redis), time.monotonic()
        size = store.add(SERVER, (MemoryEntry(*pair) for pair in training_pairs()[:ENTRIES]))
        mebibytes = cluster.redis.info("memory")["used_memory"] / 2**20
        print(
            f"{size:,} entries added in {time.monotonic() - start:.1f} s; Redis holds "
            f"{mebibytes:.0f} MiB"
        )
        # A hit would save time.
        texts = [text for text in texts if not store.entries_for(SERVER, [text])]
        cluster.start_worker()
        times: dict[int | None, list[float]] = {None: [], SERVER: []}
        with ChatClient(cluster.url, 500) as queue:
            for number, text in enumerate(texts * ROUNDS):
                for server in (None, SERVER)[:: 1 if (number + number // len(texts)) % 2 else -1]:
                    start = time.monotonic()
                    queue.submit([text], None, server_memory=server).result()
                    times[server].append(time.monotonic() - start)
    without, with_memory = map(statistics.median, times.values())
    extra = statistics.median(b - a for a, b in zip(*times.values(), strict=True))
    print(f"p50: {without * 1000:.1f} ms without, {with_memory * 1000:.1f} ms with")
    print(f"Message by message, it adds {extra * 1000:.2f} ms, or {extra / without:.1%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
