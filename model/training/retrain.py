"""One retrain, from the corpus to the store. Asked again after a crash, it resumes."""

import hashlib
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from model.language import Language
from model.networks.checkpoint import BUNDLED, CheckpointError, fingerprint
from model.networks.runtime import start_paddle
from model.store.loading import describe
from model.store.manifest import REPORT, Architecture, Manifest, read_manifest, seal, write_manifest
from model.store.serving import serving_folder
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
        with workspace(store.home, self.request) as folder:
            if name in store.names():  # a crash came just before the end
                summary = verbatim((store.folder(name) / REPORT).read_text("utf-8"))
            else:
                self.report(phrase("reading the corpus"))
                if content is None:
                    content = default_corpus(store.home, self.corpus_url, folder / "download")
                candidate, summary = self.make_candidate(content, folder)
                self.report(phrase(STORING))
                store.add(name, candidate)
            manifest, history = read_manifest(store.folder(name)), store.read_history()
            if manifest.promoted and all(name not in history.names(into) for into in Language):
                store.use(name, list(manifest.compared_with))
            shutil.rmtree(folder)
        return summary

    def latest(self, into: Language, is_wanted: Callable[[Manifest], bool]) -> Path:
        """The latest such model that was chosen for that language, and is whole."""
        for folder in self.store.lineage(into):
            try:
                if into in (manifest := describe(folder)).languages and is_wanted(manifest):
                    return folder
            except CheckpointError:
                if folder == self.store.default:
                    raise
        return BUNDLED

    def starting_model(self) -> Path | None:
        request, transformer = self.request, Architecture.TRANSFORMER
        if request.architecture is transformer and not request.from_scratch:
            into = request.into or Language.CHINESE
            return self.latest(into, lambda manifest: manifest.architecture is transformer)
        return None

    def rivals(self, base: Path | None, written: list[Language]) -> dict[Language, Path]:
        """The models to beat. The other language counts only if the starting model serves it."""
        serving = {into: serving_folder(self.store, into) for into in written}
        asked = self.request.into or Language.CHINESE
        return {
            into: folder
            for into, folder in serving.items()
            if into is asked or (not self.request.into and base in (None, folder))
        }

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
        from model.training.promotion import compare, only_into
        from model.training.report import write_report

        folder = run_folder(workspace, identity)
        trained = train_candidate(request, base, train, dev, folder, self.threads, self.report)
        manifest = Manifest(
            architecture=request.architecture,
            languages=trained.languages,
            origin=f"{corpus_name}, from {base.name}" if base else corpus_name,
            data_hash=data_hash,
        )
        if base:
            inherited = describe(base)
            manifest.doubt_below = inherited.doubt_below
            manifest.keeps_placeholders = inherited.keeps_placeholders
        seal(trained.folder, manifest)
        rivals = self.rivals(base, trained.languages)
        originals = {into: self.latest(into, lambda found: not found.data_hash) for into in rivals}
        comparison = compare(trained.folder, rivals, originals, dev, self.threads, self.report)
        judged = comparison.winners or list(rivals)  # a promoted model serves just these
        manifest.compared_with = {into: rivals[into].name for into in judged}
        manifest.compared_scores = only_into(comparison.before, judged)
        manifest.scores = comparison.after
        manifest.promoted, manifest.verdict = bool(comparison.winners), str(comparison.verdict)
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
