"""The default number of threads for a model."""

import os
from contextlib import suppress
from pathlib import Path

MOST_THREADS = 4  # the matrices are too small to gain from more
LIMIT_FILES = (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"])  # cgroup v2, v1


def default_threads(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    """The whole CPUs that the container is limited to. With no limit it shares the host, so 1."""
    for names in LIMIT_FILES:
        with suppress(OSError, ValueError):  # "max" is no limit
            quota, period = map(int, " ".join((cgroup / n).read_text() for n in names).split())
            return max(1, min(quota // period, len(os.sched_getaffinity(0)), MOST_THREADS))
    return 1
