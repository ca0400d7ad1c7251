"""A translator that follows the store's choice of a model for each language."""

import logging
import time
from collections.abc import Container, Sequence
from pathlib import Path

from model.decoding.sentence_translator import SentenceTranslator
from model.errors import FanyiError
from model.language import Language
from model.networks.checkpoint import BUNDLED, fingerprint
from model.networks.runtime import release_free_memory, start_paddle
from model.pipeline.translator import Translator
from model.store.loading import LoadedModels, describe
from model.store.store import ModelStore
from model.translation import Pause, Request, Translation, no_pause

log = logging.getLogger(__name__)

# With a bulk worker's idle time after it, this is within the ten minutes that users are promised.
FORGET_EVERY_SECONDS = 300
TRIM_AFTER_CHARACTERS = 2000
RETRY_SECONDS = 30


def warn_of_refusal(error: Exception) -> None:
    log.warning("The chosen model is refused, and an earlier one serves. %s", error)


def serving_folder(store: ModelStore, into: Language, refused: Container[Path] = ()) -> Path:
    """The latest choice for that language whose files are whole."""
    *chosen, default = store.lineage(into)
    for folder in chosen:
        try:
            if folder not in refused and into in describe(folder).languages:
                return folder
        except (FanyiError, OSError) as error:
            warn_of_refusal(error)
    return default if into in describe(default).languages else BUNDLED


class ServingModel:
    """For one thread. It changes over between batches, and loads a model when first needed."""

    def __init__(self, store: ModelStore, threads: int, memory_size: int = 0) -> None:
        start_paddle(threads)
        self.store, self.models = store, LoadedModels(threads, memory_size)
        self.translator = Translator(self.choose)
        self.forgot_at, self.characters_since_trim = time.monotonic(), 0
        self.folders: dict[Language, Path] = {}
        self.fingerprints: dict[Language, str] = {}
        self.refused: set[Path] = set()  # whose files are whole, but don't load
        self.change_over()
        if store.default in self.folders.values():
            self.models.get(store.default)  # nothing stands behind it, so it must load

    def warm_up(self) -> None:
        """Sets up the graphs and dictionaries, which the first user would otherwise wait for."""
        greetings = {Language.CHINESE: "Hello", Language.ENGLISH: "你好"}
        ready = [into for into, folder in self.folders.items() if folder in self.models.loaded]
        self.translator.translate([Request(greetings[into]) for into in ready])

    def change_over(self) -> None:
        self.wanted, self.tried_at = self.store.locate(None), time.monotonic()
        folders = {into: serving_folder(self.store, into, self.refused) for into in Language}
        for into, folder in folders.items():
            if folder != self.folders.get(into):
                self.fingerprints[into] = fingerprint(folder)
                log.info("Serving the model %s into %s", folder.name, into)
        self.folders = folders
        for unused in self.models.loaded.keys() - {*folders.values()}:
            del self.models.loaded[unused]

    def choose(self, into: Language, has_placeholders: bool) -> SentenceTranslator:
        try:
            return self.models.choose(self.folders[into], into, has_placeholders)
        except (FanyiError, OSError) as error:
            if self.folders[into] in (self.store.default, BUNDLED):
                raise
            warn_of_refusal(error)
            self.refused.add(self.folders[into])
            self.change_over()
            return self.choose(into, has_placeholders)

    def fingerprint(self, into: Language) -> str:
        """Of the model that really writes that language, which it loads to be sure."""
        self.choose(into, has_placeholders=False)
        return self.fingerprints[into]

    def refresh(self) -> None:
        now = time.monotonic()
        if now - self.forgot_at > FORGET_EVERY_SECONDS:
            self.forgot_at = now
            for model in self.models.loaded.values():
                model.memory.clear()
        if self.characters_since_trim > TRIM_AFTER_CHARACTERS:
            self.characters_since_trim = 0
            release_free_memory()
        try:
            wanted = self.store.locate(None)
            # A refused model is tried again, since it may have been half copied.
            chosen = (into for into in Language if wanted[into] != self.store.default)
            is_refused = any(wanted[into] != self.folders[into] for into in chosen)
            if wanted != self.wanted or (is_refused and now - self.tried_at > RETRY_SECONDS):
                self.refused.clear()
                self.change_over()
        except FanyiError:
            return  # `fanyi models` and `fanyi doctor` say why

    def translate(self, requests: Sequence[Request], pause: Pause = no_pause) -> list[Translation]:
        self.characters_since_trim += sum(len(request.text) for request in requests)
        return self.translator.translate(requests, pause)
