"""Fetches Mozilla's models, adapts them, and lets each serve only if it passes the gate.

Asked again after a crash, it resumes: a model that is in the store is not made again.
"""

import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from model.errors import FanyiError
from model.language import Language
from model.networks.runtime import start_paddle, training_device
from model.store.firefox.conversion import convert
from model.store.firefox.downloading import download_model
from model.store.importing import prepare
from model.store.manifest import Manifest, read_manifest, verify, write_manifest
from model.store.serving import serving_folder
from model.store.store import ModelStore
from model.training import gate
from model.training.request import RetrainRequest
from model.training.workspace import workspace
from model.wording import Phrase, joined, phrase

NAMES = {Language.CHINESE: "firefox-en-zh", Language.ENGLISH: "firefox-zh-en"}
ORIGIN = "Mozilla's Firefox Translations"
WORTH_ADAPTING = 0.5  # of the serving model's chrF; below that, something is wrong with the model


@dataclass(frozen=True)
class Upgrade:
    request: RetrainRequest
    store: ModelStore
    threads: int
    url: str
    report: Callable[[Phrase], None]
    notes: list[Phrase] = field(default_factory=list)

    def run_to_end(self) -> Phrase:
        """Returns a line for each model. If one language fails, the other is still done."""
        failures: dict[Language, Phrase] = {}
        with workspace(self.store.home, self.request) as folder:
            # Both downloads serve before the first of them is adapted, which takes long.
            for step in (self.install, self.install_adapted):
                for into in (into for into in NAMES if into not in failures):
                    try:
                        step(into, folder / into)
                    except FanyiError as error:
                        failures[into] = error.phrase
            if failures:
                raise FanyiError(joined([*failures.values(), *self.notes], " "))
            shutil.rmtree(folder)
        return joined([*self.notes, ""])

    def install(self, into: Language, folder: Path) -> None:
        def make(staging: Path) -> None:
            download_model(into, self.url, folder / "download", self.report)
            self.report(phrase("converting {name}", name=NAMES[into]))
            convert(folder / "download", staging)

        self.offer(NAMES[into], ORIGIN, into, folder, make)

    def install_adapted(self, into: Language, folder: Path) -> None:
        name, base = f"{NAMES[into]}-adapted", self.store.folder(NAMES[into])
        manifest = read_manifest(base)
        own, rival = (
            sum(sheet[into].chrf for sheet in sheets.values() if into in sheet)
            for sheets in (manifest.scores, manifest.compared_scores)
        )
        if own < WORTH_ADAPTING * rival:
            return

        def report(status: Phrase) -> None:
            self.report(phrase("adapting {name}: {status}", name=base.name, status=status))

        def make(staging: Path) -> None:
            verify(base)
            report(phrase("preparing the network"))
            start_paddle(self.threads)
            from model.training.adaptation import adapt

            with training_device():
                adapt(base, into, staging, folder / "checkpoint", report)

        self.offer(name, base.name, into, folder, make)

    def offer(
        self, name: str, origin: str, into: Language, folder: Path, make: Callable[[Path], None]
    ) -> None:
        """Makes the model unless it is stored, and promotes it if it beats the one that serves."""
        store, staging = self.store, folder / name
        if name not in store.names():
            shutil.rmtree(staging, ignore_errors=True)
            staging.mkdir(parents=True)
            make(staging)
            self.report(phrase("measuring it for 8 bits"))
            manifest = prepare(staging, origin, [into], self.threads)
            self.judge(name, staging, manifest, into)
            write_manifest(staging, manifest)
            store.add(name, staging)
        elif store.folder(name) in store.lineage(into):
            self.notes.append(phrase("{name}: it was promoted before.", name=name))
            return
        else:  # another model may serve by now, so it is judged again
            manifest = verify(store.folder(name))
            self.judge(name, store.folder(name), manifest, into)
            write_manifest(store.folder(name), manifest)
        if manifest.promoted:
            store.use(name, [into], by_operator=False)

    def judge(self, name: str, folder: Path, manifest: Manifest, into: Language) -> None:
        self.report(phrase("scoring {name}", name=name))
        serving = serving_folder(self.store, into)
        promoted, reason = gate.decide(*gate.compare(folder, manifest, into, serving, self.threads))
        if self.request.is_automatic and self.store.read_history().operator_has_chosen:
            promoted, reason = False, phrase("the operator has chosen a model meanwhile")
        verdict = gate.verdict(promoted, reason)
        manifest.promoted, manifest.verdict = promoted, str(verdict)
        self.notes.append(phrase("{name}: {verdict}", name=name, verdict=verdict))
