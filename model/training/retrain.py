"""One retrain, from the corpus to the store. Asked again after a crash, it resumes."""

import hashlib
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from model.networks.checkpoint import BUNDLED, CheckpointError, fingerprint
from model.networks.runtime import start_paddle
from model.store.loading import describe
from model.store.manifest import Architecture, Manifest, read_manifest, seal, write_manifest
from model.store.store import ModelStore
from model.training.corpus import (
    corpus_from_bytes,
)
from model.training.request import STORING, RetrainRequest
from model.training.shares import shares
from model.training.tatoeba import default_corpus
from model.training.workspace import run_folder, workspace

NICENESS = 15  # behind chat, and behind bulk jobs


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

    def starting_model(self) -> Path | None:
        is_transformer = self.request.architecture is Architecture.TRANSFORMER
        if is_transformer and not self.request.from_scratch:
            return self.serving(Architecture.TRANSFORMER)
        return None

    def make_candidate(self, content: bytes, workspace: Path) -> Path:
        request, base = self.request, self.starting_model()
        corpus_name, data_hash = (
            request.corpus_name or "cmn.txt",
            hashlib.sha256(content).hexdigest(),
        )
        corpus = corpus_from_bytes(content, corpus_name)
        train, dev = shares(corpus.pairs)
        identity = (
            f"{data_hash} {request.architecture} {request.epochs} {base and fingerprint(base)}"
        )

        start_paddle(self.threads)
        from model.training.candidate import train_candidate
        from model.training.promotion import compare
        from model.training.report import write_report

        folder = run_folder(workspace, identity)
        trained = train_candidate(request, base, train, dev, folder, self.threads, self.report)
        manifest = Manifest(
            architecture=request.architecture,
            languages=trained.languages,
            origin=f"{corpus_name}, from {base.name}" if base else corpus_name,
            data_hash=data_hash,
        )
        seal(trained.folder, manifest)
        comparison = compare(trained.folder, self.serving(), dev, self.threads, self.report)
        manifest.scores = comparison.after
        manifest.promoted, manifest.verdict = comparison.promoted, comparison.verdict
        write_manifest(trained.folder, manifest)
        notes = [
            f"Pairs trained on: {len(train) - trained.too_long:,}; too long: {trained.too_long:,}."
        ]
        write_report(
            trained.folder, request.name, notes + corpus.complaints, trained.progress, comparison
        )
        return trained.folder
