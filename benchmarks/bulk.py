"""Bulk jobs on two real workers: scaling, the cost of the queue, and chat beside them.

python -m benchmarks.bulk cmn.txt CHAT.tsv
"""

import random
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path

from benchmarks.cluster import Cluster, Process, mebibytes, temporary_cluster, wait_for
from benchmarks.round_trip import spread, time_one
from model.language import Target
from model.networks.checkpoint import BUNDLED
from model.store.loading import load_translator
from model.training.corpus import read_corpus
from model.translation import Request
from worker.queues.bulk.client import JobClient
from worker.queues.bulk.job import TERMINAL, Inputs, new_record
from worker.queues.bulk.options import Options
from worker.queues.chat.client import ChatClient
from worker.settings import Settings
from worker.tasks.bulk.plan import cut_into_chunks

LARGE, SMALL, BESIDE_CHAT = 100_000, 10_000, 12_000
OPENERS = ["Well", "Yes", "OK", "So", "Now", "Look", "Hey", "No"]


def distinct_lines(path: Path) -> list[str]:
    """No line repeats, so none is saved by being remembered. Any stretch is a fair sample."""
    sentences = dict.fromkeys(pair.english for pair in read_corpus(path).pairs)
    lines = [f"{opener}, {sentence}\n" for sentence in sentences for opener in OPENERS]
    del lines[LARGE + SMALL + BESIDE_CHAT + 500 :]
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


def translator_rate(chunks: list[dict[str, int]]) -> float:
    translate = load_translator(BUNDLED, 1).translate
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


def chat_beside_a_job(cluster: Cluster, lines: list[str], chat: list[str]) -> None:
    jobs = JobClient(cluster.url, Settings())
    record = new_record(TERMINAL, "a.txt", Options(), jobs.settings)
    with ChatClient(cluster.url, 500) as queue:
        print(f"Chat alone: {spread([time_one(queue, message) for message in chat])}")
        jobs.submit(record, Inputs("".join(lines).encode()))
        wait_for(lambda: jobs.get(TERMINAL, record.id).chunks_done)
        print(f"Chat beside a job: {spread([time_one(queue, message) for message in chat])}")
        assert not jobs.get(TERMINAL, record.id).has_ended


def main(corpus: Path, chat: Path) -> None:
    lines = distinct_lines(corpus)
    large, small, rest = lines[:LARGE], lines[LARGE : LARGE + SMALL], lines[LARGE + SMALL :]
    with temporary_cluster() as cluster:
        cluster.environment["FANYI_CACHED_SENTENCES"] = "0"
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
        chat_beside_a_job(cluster, rest[:BESIDE_CHAT], messages)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:3]))
