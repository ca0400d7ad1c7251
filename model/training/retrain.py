"""One retrain, from the corpus to the store. Asked again after a crash, it resumes."""

import fcntl
import hashlib
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from model.errors import FanyiError
from model.files import plain_write_errors
from model.networks.checkpoint import BUNDLED, CheckpointError, fingerprint, write_weights
from model.networks.runtime import start_paddle, training_device
from model.store.loading import describe
from model.store.manifest import Architecture, Manifest, read_manifest, seal, write_manifest
from model.store.store import ModelStore
from model.text.normalise import STRAIGHT
from model.training.corpus import (
    CHAT_DEV,
    Pair,
    Split,
    corpus_from_bytes,
    key_of,
    read_corpus,
    split_of,
)
from model.training.request import BUSY, STORING, RetrainRequest
from model.training.tatoeba import default_corpus

MOST_DEV_PAIRS = 1000
NICENESS = 15  # behind chat, and behind bulk jobs


@contextmanager
def workspace(home: Path) -> Iterator[Path]:
    """The folder of the one run that a FANYI_HOME may have at a time."""
    folder = home / "training"
    with plain_write_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with (home / "training.lock").open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise FanyiError(BUSY) from None
            yield folder


def discard_unfinished(home: Path) -> None:
    with workspace(home) as folder:
        shutil.rmtree(folder)


def shares(pairs: list[Pair]) -> tuple[list[Pair], list[Pair]]:
    """To train on, and to judge by. The test share and the shipped chat set are in neither."""
    shipped = {key_of(pair.english) for pair in read_corpus(CHAT_DEV).pairs}
    found: dict[Split, list[Pair]] = {split: [] for split in Split}
    for pair in dict.fromkeys(pairs):
        if key_of(pair.english) not in shipped:
            english = " ".join(pair.english.translate(STRAIGHT).split())  # as serving gives it
            found[split_of(english)].append(Pair(english, pair.chinese))
    dev = found[Split.DEV]
    return found[Split.TRAIN], dev[:: len(dev) // MOST_DEV_PAIRS + 1]


@dataclass(frozen=True)
class Retrain:
    request: RetrainRequest
    store: ModelStore
    threads: int
    corpus_url: str
    report: Callable[[str], None]

    def run_to_end(self, content: bytes | None) -> Path:
        """Returns the new model's folder."""
        store, name = self.store, self.request.name
        with workspace(store.home) as folder:
            if name not in store.names():  # else the crash came just before the end
                self.report("reading the corpus")
                if content is None:
                    content = default_corpus(store.home, self.corpus_url, folder / "download")
                candidate = self.make_candidate(content, folder)
                self.report(STORING)
                store.add(name, candidate)
            if read_manifest(store.folder(name)).promoted and name not in store.history():
                store.use(name)
            shutil.rmtree(folder)
        return store.folder(name)

    def serving(self, architecture: Architecture | None = None) -> Path:
        """As for a worker, the latest choice that is whole."""
        for folder in self.store.lineage():
            try:
                if describe(folder)[0] is architecture or not architecture:
                    return folder
            except CheckpointError:
                if folder == self.store.default:
                    raise
        return BUNDLED

    def make_candidate(self, content: bytes, folder: Path) -> Path:
        request = self.request
        corpus = corpus_from_bytes(content, request.corpus_name or "cmn.txt")
        train, dev = shares(corpus.pairs)
        is_transformer = request.architecture is Architecture.TRANSFORMER
        base = (
            self.serving(request.architecture)
            if is_transformer and not request.from_scratch
            else None
        )
        data_hash = hashlib.sha256(content).hexdigest()
        # Only a run of the same data, settings and starting point goes on from a checkpoint.
        identity = (
            f"{data_hash} {request.architecture} {request.epochs} {base and fingerprint(base)}"
        )
        staging = folder / f"run-{hashlib.sha256(identity.encode()).hexdigest()[:16]}" / "model"
        for other in set(folder.glob("run-*")) - {staging.parent}:
            shutil.rmtree(other)
        staging.mkdir(parents=True, exist_ok=True)

        start_paddle(self.threads)
        from model.networks.transformer.inference.calibration import calibrate
        from model.training.loop import Trainer
        from model.training.promotion import compare
        from model.training.recipes import lstm_recipe, transformer_recipe
        from model.training.report import write_report

        self.report("preparing the network")
        with training_device():
            if is_transformer:
                recipe = transformer_recipe(base, train, dev, staging)
            else:
                recipe = lstm_recipe(request.architecture, train, dev, staging)
            checkpoint = staging.with_name("checkpoint")
            trainer = Trainer(recipe, request.epochs or recipe.epochs, checkpoint, self.report)
            weights, progress = trainer.fit()
        # A folder of its own, so that a crash from here on finds the files as training left it.
        candidate = staging.with_name("candidate")
        shutil.rmtree(candidate, ignore_errors=True)
        shutil.copytree(staging, candidate)
        write_weights(candidate, weights, recipe.prefix)
        if is_transformer:
            self.report("measuring it for 8 bits")
            calibrate(candidate, recipe.languages, self.threads)
        manifest = Manifest(
            architecture=request.architecture,
            languages=recipe.languages,
            origin=(request.corpus_name or "cmn.txt") + (f", from {base.name}" if base else ""),
            data_hash=data_hash,
        )
        seal(candidate, manifest)

        comparison = compare(candidate, self.serving(), dev, self.threads, self.report)
        manifest.scores = comparison.after
        manifest.promoted, manifest.verdict = comparison.promoted, comparison.verdict
        write_manifest(candidate, manifest)
        notes = [
            f"Pairs trained on: {len(train) - recipe.too_long:,}; too long: {recipe.too_long:,}."
        ]
        write_report(candidate, request.name, notes + corpus.complaints, progress, comparison)
        return candidate
