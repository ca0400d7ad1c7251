"""Bulk jobs on two real workers: scaling, the cost of the queue, chat beside them, and crashes.

python -m benchmarks.bulk cmn.txt CHAT.tsv
"""

import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

from benchmarks.cluster import Cluster, kill, mebibytes, wait_until
from model.checkpoint import BUNDLED
from model.corpus import read_corpus
from model.language import Target
from model.translation import Request
from worker.client import QueueClient
from worker.formats.context import Options
from worker.jobs.client import JobClient
from worker.jobs.plan import Chunk, cut_into_chunks, plan_job
from worker.jobs.record import TERMINAL
from worker.jobs.work import load_translator
from worker.settings import Settings

LARGE, SMALL, DRILL = 100_000, 10_000, 12_000
OPENERS = ["Well", "Yes", "OK", "So", "Now", "Look", "Hey", "No"]
Process = subprocess.Popen[bytes]


def distinct_lines(path: Path) -> list[str]:
    """No line repeats, so none is saved by being remembered. Any stretch is a fair sample."""
    sentences = dict.fromkeys(pair.english for pair in read_corpus(path).pairs)
    lines = [f"{opener}, {sentence}\n" for sentence in sentences for opener in OPENERS]
    del lines[LARGE + SMALL + DRILL + 500 :]
    random.Random(0).shuffle(lines)
    return lines


def time_job(cluster: Cluster, lines: list[str], services: list[Process]) -> tuple[float, float]:
    """Runs `fanyi bulk` from start to end. Returns lines a second, and the peak MiB of all."""
    (cluster.folder / "file.txt").write_text("".join(lines))
    start, peak = time.monotonic(), 0.0
    command = cluster.fanyi("bulk", "file.txt", "--force")
    while command.poll() is None:
        peak = max(peak, sum(mebibytes(process.pid) for process in [*services, command]))
        with suppress(subprocess.TimeoutExpired):
            command.wait(3)
    seconds = time.monotonic() - start
    assert command.returncode == 0
    assert (cluster.folder / "file.zh.txt").read_text().count("\n") == len(lines)
    return len(lines) / seconds, peak


def translator_rate(chunks: list[Chunk]) -> float:
    translate = load_translator(BUNDLED, 1)
    translate([Request("Hello")])
    start = time.monotonic()
    for chunk in chunks:
        translate([Request(text, Target.SIMPLIFIED) for text in chunk])
    return sum(map(len, chunks)) / (time.monotonic() - start)


def in_process_rate(lines: list[str], offset: int) -> float:
    """Two bare translators, on a tenth of the job's own chunks, of every length."""
    chunks = sorted(cut_into_chunks(Counter(map(str.strip, lines))), key=len)
    with ProcessPoolExecutor(2) as pool:
        return sum(pool.map(translator_rate, [chunks[offset::20], chunks[19 - offset :: 20]]))


def chat_latency(queue: QueueClient, messages: list[str]) -> str:
    times = []
    for message in messages:
        start = time.monotonic()
        queue.submit([message], None).result()
        times.append((time.monotonic() - start) * 1000)
        time.sleep(0.05)
    cuts = statistics.quantiles(times, n=20)
    return f"p50 {cuts[9]:.0f} ms, p95 {cuts[18]:.0f} ms"


def drill(cluster: Cluster, services: list[Process], lines: list[str], chat: list[str]) -> None:
    jobs = JobClient(cluster.url, Settings())
    # Each line carries its number as a mention, which comes back whatever the words.
    content = "".join(f"<@{n}> {line}" for n, line in enumerate(lines)).encode()
    plan = plan_job(TERMINAL, "drill.txt", content, Options(), (), jobs.settings)

    def seconds_to_next_chunk() -> float:
        before = jobs.get(TERMINAL, plan.record.id).chunks_done
        return wait_until(lambda: jobs.get(TERMINAL, plan.record.id).chunks_done > before)

    with QueueClient(cluster.url, 500) as queue:
        print(f"Chat alone: {chat_latency(queue, chat)}")
        jobs.submit(plan)
        seconds_to_next_chunk()
        print(f"Chat beside a job: {chat_latency(queue, chat)}")

    redis, *workers = services
    start = time.monotonic()
    kill(redis)
    cluster.start_redis()
    seconds_to_next_chunk()
    print(f"From kill -9 of Redis to the next chunk: {time.monotonic() - start:.0f} s")
    start = time.monotonic()
    for worker in workers:
        kill(worker)
    for _ in workers:
        cluster.fanyi("worker")
    seconds_to_next_chunk()
    print(f"From kill -9 of both workers to the next chunk: {time.monotonic() - start:.0f} s")

    wait_until(lambda: jobs.get(TERMINAL, plan.record.id).has_ended)
    output = jobs.output(jobs.get(TERMINAL, plan.record.id)).decode().splitlines()
    whole = sum(f"<@{n}>" in line and not line.isascii() for n, line in enumerate(output))
    print(f"Lines translated and in place: {whole:,} of {len(lines):,}; {len(output):,} in all")


def main(corpus: Path, chat: Path) -> None:
    lines = distinct_lines(corpus)
    large, small, rest = lines[:LARGE], lines[LARGE : LARGE + SMALL], lines[LARGE + SMALL :]
    with tempfile.TemporaryDirectory() as folder, closing(Cluster(Path(folder))) as cluster:
        services = [cluster.start_redis(), cluster.start_worker(), cluster.start_worker()]
        print(f"Idle: {sum(mebibytes(process.pid) for process in services):.0f} MiB")
        time_job(cluster, rest[-500:], [])  # starts the bulk processes
        small_rate, small_peak = time_job(cluster, small, services)
        before = in_process_rate(large, 4)
        rate, peak = time_job(cluster, large, services)
        after = in_process_rate(large, 5)
        print(f"{SMALL:,} lines: {small_rate:.0f} a second, {small_peak:.0f} MiB")
        print(f"{LARGE:,} lines: {rate:.0f} a second, {peak:.0f} MiB")
        print(f"Time x{LARGE / SMALL * small_rate / rate:.1f}, memory x{peak / small_peak:.2f}")
        print(f"In process, before and after: {before:.0f} and {after:.0f} a second")
        print(f"Queue / in process: {2 * rate / (before + after):.2f}")
        messages = [pair.english for pair in read_corpus(chat).pairs[:150]]
        drill(cluster, services, rest[:DRILL], messages)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:3]))
