"""Imports Paddle, set up for this machine."""

import ctypes
import os
import platform
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from numpy._core._multiarray_umath import __cpu_features__

from model.errors import FanyiError


def processor_traits() -> set[str]:
    cpu_info = Path("/proc/cpuinfo")
    return set(cpu_info.read_text().split()) if cpu_info.exists() else set()


def check_platform() -> None:
    """Paddle would die with no word on an older processor, and elsewhere it lacks oneDNN."""
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        raise FanyiError("Fanyi's models run only on Linux for x86-64; here, use Docker Compose.")
    # NumPy asks the processor itself. Under an emulator, /proc/cpuinfo tells of the host.
    if not __cpu_features__["AVX2"] or {"sse2", "avx2"} & processor_traits() == {"sse2"}:
        raise FanyiError(
            "Fanyi's models need a processor, or an emulator, with AVX2, and this has none."
        )


def start_paddle(threads: int) -> None:
    """Call this first, on the main thread: the maths libraries read their settings on import."""
    check_platform()
    if "AuthenticAMD" in processor_traits():
        # The MKL inside Paddle takes a 4x slower path on AMD unless it is told to use AVX2.
        os.environ.setdefault("MKL_DEBUG_CPU_TYPE", "5")
    os.environ.setdefault("GLOG_minloglevel", "2")
    os.environ["OMP_NUM_THREADS"] = "1"  # any other value makes the import print a notice
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "No ccache found")
        import paddle

    # Paddle's own SIGTERM handler would abort the process instead of letting work finish.
    paddle.disable_signal_handler()
    paddle.set_device("cpu")
    paddle.base.core.set_num_threads(threads)


def release_free_memory() -> None:
    """The buffers of large batches leave some 150 MiB free, which glibc would otherwise keep."""
    if sys.platform == "linux":
        ctypes.CDLL(None).malloc_trim(0)


@contextmanager
def training_device() -> Iterator[None]:
    """A GPU, where this build of Paddle has one."""
    import paddle

    has_gpu = paddle.device.is_compiled_with_cuda() and paddle.device.cuda.device_count()
    paddle.set_device("gpu" if has_gpu else "cpu")
    try:
        yield
    finally:
        paddle.set_device("cpu")
