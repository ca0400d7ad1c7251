"""Time and memory for random models of exactly the size of Mozilla's, on one thread.

python -m benchmarks.firefox
"""

import gzip
import multiprocessing
import os
import re
import statistics
import tempfile
import threading
import time
from collections.abc import Callable
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np

from benchmarks import firefox_files
from benchmarks.cluster import mebibytes
from model.decoding.protocols import Network
from model.files import file_hash
from model.language import Language
from model.networks.checkpoint import BUNDLED
from model.networks.runtime import release_free_memory, start_paddle
from model.networks.transformer.config import MarianConfig
from model.networks.transformer.inference.ranges import FILE as RANGES
from model.networks.transformer.inference.sizes import STEP_ROWS
from model.networks.transformer.scratch import random_weights
from model.store.firefox import downloading
from model.store.firefox.conversion import convert
from model.store.importing import prepare
from model.store.loading import LoadedModels
from model.store.store import ModelStore
from model.training.request import upgrade_request
from model.training.shipped import dev_sets, training_pairs
from model.wording import Phrase

OUTPUT_PIECES = 20
ADAPTED_TOKENS = 10_000  # a sample, from which the whole adaptation's time is worked out
SCORED_LINES = 4


def full_size(into: Language) -> MarianConfig:
    shared = into is Language.ENGLISH
    return firefox_files.firefox_config(384, 8, 1536, (6, 4), 64_000 if shared else 32_000, shared)


def peak_mebibytes() -> float:
    return int(re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def create(into: Language, folder: Path) -> None:
    config, original = full_size(into), folder / "original"
    sides = list(zip(*(pair.towards(into) for pair in training_pairs()), strict=True))
    texts = [sides[0] + sides[1]] if config.share_encoder_decoder_embeddings else sides
    vocabularies = [firefox_files.learn_vocabulary(t, config.pad_token_id, "bpe") for t in texts]
    items = list(firefox_files.items_of(config, random_weights(config), {}))
    count = sum(int(np.prod(shape)) for name, _, shape, _ in items if ":" not in name)
    firefox_files.write_folder(
        original, f"{into.other}{into}", items, vocabularies[0], vocabularies[-1]
    )
    start = time.monotonic()
    convert(original, folder)
    original.rename(folder.with_name(f"original-{into}"))
    prepare(folder, "random", [into], 1)
    precision = "8 bits" if (folder / RANGES).exists() else "float32"
    print(
        f"Into {into}: {count:,} parameters, "
        f"made fit for {precision} in {time.monotonic() - start:.0f} s"
    )


def serve(folders: dict[Language, Path]) -> None:
    models = LoadedModels(1, 0)
    for into, folder in folders.items():
        start = time.monotonic()
        model = models.get(folder)
        loading, network = time.monotonic() - start, model.network
        sources = [model.vocabulary.encode(p.towards(into)[0], into) for p in dev_sets()["chat"]]

        def write(batch: list[list[int]], network: Network = network) -> float:
            start, state = time.perf_counter(), network.encode(batch)
            for _ in range(OUTPUT_PIECES):
                state.step(np.full(len(batch), 7), 1)
            return time.perf_counter() - start

        lone = statistics.median(write([source]) for source in sources[:40])
        rate = STEP_ROWS[-1] / [write(sources[:rows]) for rows in STEP_ROWS][-1]
        print(
            f"Into {into}: loads in {loading:.1f} s; "
            f"{OUTPUT_PIECES} pieces take {1000 * lone:.0f} ms; "
            f"{rate:.0f} such a second in a batch"
        )
    print(f"With both: {settled_mebibytes():.0f} MiB", end="; ")
    models.get(BUNDLED)
    print(f"with the bundled model too: {settled_mebibytes():.0f}; peak {peak_mebibytes():.0f}")


def settled_mebibytes() -> float:
    release_free_memory()
    return mebibytes(os.getpid(), "Rss")


def adapt_briefly(into: Language, folder: Path, tokens: int) -> None:
    start_paddle(1)
    from model.training import adaptation

    times: list[float] = []

    def report(_: Phrase) -> None:
        times.append(time.monotonic())

    whole, adaptation.TARGET_TOKENS = adaptation.TARGET_TOKENS, tokens
    staging = folder.with_name(f"adapted-{into}")
    staging.mkdir()
    adaptation.adapt(folder, into, staging, folder.with_name(f"checkpoint-{into}"), report)
    minutes = (times[-1] - times[0]) * len(times) / (len(times) - 1) * whole / tokens / 60
    print(
        f"Adapting into {into}: peak {peak_mebibytes():.0f} MiB; "
        f"all of it would take {minutes:.0f} min"
    )


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *arguments: object) -> None:
        """Keeps requests out of the benchmark's report."""


def upgrade_briefly(root: Path) -> None:
    """Every step of a real upgrade in one process, as in the trainer, on a sample of its work."""
    start_paddle(1)
    from model.training import adaptation, shipped, upgrade

    for into in Language:
        downloading.FILES[into] = []
        for path in list((root / f"original-{into}").iterdir()):
            path.with_name(f"{path.name}.gz").write_bytes(gzip.compress(path.read_bytes(), 1))
            pin = path.relative_to(root).as_posix(), path.stat().st_size, file_hash(path)
            downloading.FILES[into].append(pin)
    for name in ("CHAT_DEV", "PROSE_DEV"):  # random weights fail every check, which is slow
        lines = sorted(
            getattr(shipped, name).read_text().splitlines(True), key=lambda s: "<x0>" not in s
        )
        (root / name).write_text("".join(lines[:SCORED_LINES]))
        setattr(shipped, name, root / name)
    adaptation.TARGET_TOKENS, upgrade.WORTH_ADAPTING = ADAPTED_TOKENS, 0
    handler = partial(QuietHandler, directory=str(root))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as mirror:
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        store, url = ModelStore(root / "home"), f"http://127.0.0.1:{mirror.server_port}"
        upgrade.Upgrade(upgrade_request(), store, 1, url, lambda _: None).run_to_end()
    print(f"A whole upgrade made {len(store.names())} models; peak {peak_mebibytes():.0f} MiB")


def in_own_process(work: Callable[..., None], *arguments: object) -> None:
    process = multiprocessing.get_context("spawn").Process(target=work, args=arguments)
    process.start()
    process.join()
    assert process.exitcode == 0


def main() -> None:
    with tempfile.TemporaryDirectory() as root:
        folders = {into: Path(root, into) for into in Language}
        for into, folder in folders.items():
            in_own_process(create, into, folder)
        in_own_process(serve, folders)
        for into, folder in folders.items():
            in_own_process(adapt_briefly, into, folder, ADAPTED_TOKENS)
        in_own_process(upgrade_briefly, Path(root))


if __name__ == "__main__":
    main()
