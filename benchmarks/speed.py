"""Fanyi against CTranslate2 and transformers on the same weights, then the queue's cost.

python -m benchmarks.speed PROSE.tsv CHAT.tsv [CHART.png]      (needs the `oracle` extra)
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks import round_trip
from model.language import Language
from model.networks.checkpoint import BUNDLED
from model.training.corpus import Pair, read_corpus
from model.training.evaluation import score

ENGINES = [
    ("Fanyi", "int8"),
    ("Fanyi network", "int8"),
    ("CTranslate2", "int8"),
    ("CTranslate2", "float32"),
    ("transformers", "float32"),
]
BATCH_SIZES = (16, 32, 64, 128)
ROUNDS = 3
LONE_SENTENCES = 150


class EngineProcess:
    def __init__(self, name: str, precision: str, folder: Path) -> None:
        self.name, self.label, start = name, f"{name} {precision}", time.perf_counter()
        command = [sys.executable, "-m", "benchmarks.engines", name, precision, str(folder)]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        os.sched_setaffinity(self.process.pid, {max(os.sched_getaffinity(0))})
        self.ask(["Hello"], 1)
        self.start_up = time.perf_counter() - start
        self.sizes: dict[str, int] = {}
        self.rates: dict[str, list[float]] = defaultdict(list)
        self.bleu: dict[str, float] = {}
        self.lone: list[float] = []

    def ask(self, texts: list[str], size: int) -> tuple[list[str], float]:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(json.dumps([texts, size]).encode() + b"\n")
        self.process.stdin.flush()
        outputs, seconds, self.peak = json.loads(self.process.stdout.readline())
        return outputs, seconds

    def run(self, name: str, pairs: list[Pair]) -> None:
        texts = [pair.english for pair in pairs]
        if name not in self.sizes:
            # The middle lengths, so that the sample's batches are as even as the whole file's.
            middle = sorted(texts, key=len)[max(0, len(texts) // 2 - 128) :][:256]
            sizes = (0,) if self.name.startswith("Fanyi") else BATCH_SIZES
            self.sizes[name] = min(sizes, key=lambda size: self.ask(middle, size)[1])
        outputs, seconds = self.ask(texts, self.sizes[name])
        self.rates[name].append(len(texts) / seconds)
        self.bleu[name] = score(outputs, [pair.chinese for pair in pairs], Language.CHINESE).bleu

    def figures(self) -> dict[str, float]:
        cuts = statistics.quantiles(self.lone, n=20)
        return {
            **{f"{name}, sentences a second": max(rates) for name, rates in self.rates.items()},
            "One chat sentence, p50 ms": 1000 * cuts[9],
            "p95 ms": 1000 * cuts[18],
            **{f"{name}, BLEU": bleu for name, bleu in self.bleu.items()},
            "Peak MiB": self.peak,
            "Start-up, s": self.start_up,
        }


def measure(engines: list[EngineProcess], sets: dict[str, list[Pair]]) -> None:
    """They take turns, so that a slow spell of the machine falls on all."""
    for _ in range(ROUNDS):
        for name, pairs in sets.items():
            for engine in engines:
                engine.run(name, pairs)
    texts = [pair.english for pair in sets["Chat"][:LONE_SENTENCES]]
    for start in range(0, len(texts), 10):
        for engine in engines:
            engine.lone += [engine.ask([text], 1)[1] for text in texts[start : start + 10]]


def draw(table: dict[str, dict[str, float]], path: Path) -> None:
    figure, labels = Figure(figsize=(9, 2.6), layout="constrained"), list(table)[::-1]
    colours = ["tab:red" if label.startswith("Fanyi") else "tab:gray" for label in labels]
    titles = list(table[labels[0]])[:3]
    for axes, title in zip(figure.subplots(1, 3, sharey=True), titles, strict=True):
        bars = axes.barh(labels, [table[label][title] for label in labels], color=colours)
        axes.bar_label(bars, fmt=" %.0f")
        axes.set_title(title, fontsize=10)
        axes.margins(x=0.18)
    figure.savefig(path)


def main(prose: Path, chat: Path, chart: Path = Path("speed.png")) -> None:
    sets = {"Prose": read_corpus(prose).pairs, "Chat": read_corpus(chat).pairs}
    with tempfile.TemporaryDirectory() as folder:
        converted = Path(folder, "model")
        converter = [sys.executable, "-m", "ctranslate2.converters.transformers"]
        subprocess.run([*converter, "--model", BUNDLED, "--output_dir", converted], check=True)
        shutil.copy(BUNDLED / "source.spm", converted)
        engines = [
            EngineProcess(name, precision, converted if name == "CTranslate2" else BUNDLED)
            for name, precision in ENGINES
        ]
        measure(engines, sets)
    table = {engine.label: engine.figures() for engine in engines}
    print("| |", " | ".join(table), "|")
    for title in table[engines[0].label]:
        print(f"| {title} |", " | ".join(f"{row[title]:.2f}" for row in table.values()), "|")
    for engine in engines:
        print(f"{engine.label}: batch sizes {engine.sizes}")
        engine.process.communicate()
    draw(table, chart)
    round_trip.main(chat)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
