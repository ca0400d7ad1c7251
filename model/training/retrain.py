"""One retrain, from the corpus to the store. Asked again after a crash, it resumes."""

import hashlib
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from model.networks.checkpoint import BUNDLED, CheckpointError, fingerprint
from model.networks.runtime import start_paddle
from model.store.loading import describe
from model.store.manifest import REPORT, Architecture, Manifest, read_manifest, seal, write_manifest
from model.store.store import ModelStore
from model.training.corpus import (
    corpus_from_bytes,
)
from model.training.request import STORING, RetrainRequest
from model.training.shares import shares
from model.training.tatoeba import default_corpus
from model.training.workspace import run_folder, workspace
from model.wording import Phrase, phrase, verbatim

NICENESS = 15  # behind chat, and behind bulk jobs


@dataclass(frozen=True)
class Retrain:
    request: RetrainRequest
    store: ModelStore
    threads: int
    corpus_url: str
    report: Callable[[Phrase], None]

    def run_to_end(self, content: bytes | None) -> Phrase:
        """Returns the report."""
        store, name = self.store, self.request.name
        with workspace(store.home) as folder:
            if name in store.names():  # a crash came just before the end
                summary = verbatim((store.folder(name) / REPORT).read_text("utf-8"))
            else:
                self.report(phrase("reading the corpus"))
                if content is None:
                    content = default_corpus(store.home, self.corpus_url, folder / "download")
                candidate, summary = self.make_candidate(content, folder)
                self.report(phrase(STORING))
                store.add(name, candidate)
            if read_manifest(store.folder(name)).promoted and name not in store.history():
                store.use(name)
            shutil.rmtree(folder)
        return summary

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

    def make_candidate(self, content: bytes, workspace: Path) -> tuple[Path, Phrase]:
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
        manifest.promoted, manifest.verdict = comparison.promoted, str(comparison.verdict)
        write_manifest(trained.folder, manifest)
        used = len(train) - trained.too_long
        notes = [
            phrase(
                "Pairs trained on: {used:,}; too long: {too_long:,}.",
                used=used,
                too_long=trained.too_long,
            ),
            *corpus.complaints,
        ]
        return trained.folder, write_report(
            trained.folder, request.name, notes, trained.progress, comparison
        )
