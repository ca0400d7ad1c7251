"""How long a short message takes on one worker, beside the slowest messages that are allowed.

python -m benchmarks.fairness
"""

import statistics
import time
from concurrent.futures import wait
from pathlib import Path

from benchmarks.cluster import temporary_cluster
from benchmarks.round_trip import time_one
from benchmarks.text import HOSTILE
from model.translation import MAX_CHARACTERS
from worker.queues.chat.client import ChatClient

# Chinese that was decoded with the wrong encoding, in which nearly every sentence fails a check.
GARBLED = (Path(__file__).parents[1] / "tests" / "fixtures" / "slow-message.txt").read_text("utf-8")
SHORT = "See you tomorrow."


def beside(queue: ChatClient, message: str) -> tuple[float, list[float]]:
    """The seconds that the message took, and those of each short one that was sent meanwhile."""
    start, future, times = time.perf_counter(), queue.submit([message], None), list[float]()
    while not times or not wait([future], 0.1).done:
        times.append(time_one(queue, SHORT))
    return time.perf_counter() - start, times


def main() -> None:
    # Thinned in several ways, so that few sentences repeat.
    longest = "".join(GARBLED[turn::2] + GARBLED[1 - turn % 2 :: 3] for turn in range(12))
    garbled = [GARBLED[:size] for size in (16, 100, 1000, len(GARBLED))] + [
        longest[:MAX_CHARACTERS]
    ]
    with temporary_cluster() as cluster, ChatClient(cluster.url, 500) as queue:
        cluster.environment |= {"FANYI_CACHED_SENTENCES": "0", "FANYI_THREADS": "1"}
        cluster.start_redis()
        cluster.start_worker()
        alone = statistics.median(time_one(queue, SHORT) for _ in range(20))
        print(f"A short message alone: {alone:.3f} s")
        for message in garbled:
            seconds, times = beside(queue, message)
            print(
                f"{len(message):,} garbled characters: {seconds:.1f} s; a short message beside "
                f"them: median {statistics.median(times):.2f} s, most {max(times):.2f} s"
            )
        patterns = {unit: f"go {unit * ((MAX_CHARACTERS - 6) // len(unit))} on" for unit in HOSTILE}
        slowest = {unit: max(beside(queue, message)[1]) for unit, message in patterns.items()}
        for unit in sorted(slowest, key=slowest.__getitem__)[-3:]:
            print(f"Beside {MAX_CHARACTERS:,} characters of {unit!r}: most {slowest[unit]:.2f} s")


if __name__ == "__main__":
    main()
