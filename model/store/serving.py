"""A translator that follows the store's choice of model."""

import logging
import time
from collections.abc import Sequence
from pathlib import Path

from model.errors import FanyiError
from model.networks.checkpoint import fingerprint
from model.networks.runtime import release_free_memory
from model.store.loading import load_translator
from model.store.store import ModelStore
from model.translation import Pause, Request, Translation, no_pause

log = logging.getLogger(__name__)

# With a bulk worker's idle time after it, this is within the ten minutes that users are promised.
FORGET_EVERY_SECONDS = 300
TRIM_AFTER_CHARACTERS = 2000
RETRY_SECONDS = 30


class ServingModel:
    """For one thread. It changes over between batches, so requests only wait a little."""

    def __init__(self, store: ModelStore, threads: int, memory_size: int = 0) -> None:
        self.store, self.threads, self.memory_size = store, threads, memory_size
        self.forgot_at, self.characters_since_trim = time.monotonic(), 0
        *chosen, default = store.lineage()
        self.wanted, self.tried_at = chosen[0] if chosen else default, time.monotonic()
        if not any(map(self.try_to_load, chosen)):
            self.load(default)

    def load(self, folder: Path) -> None:
        translator = load_translator(folder, self.threads, self.memory_size)
        # Sets up the graphs and the dictionaries, which the first user would otherwise wait for.
        translator.translate([Request("Hello"), Request("你好")])
        self.translator, self.folder, self.fingerprint = translator, folder, fingerprint(folder)
        log.info("Serving the model %s", folder.name)

    def try_to_load(self, folder: Path) -> bool:
        try:
            self.load(folder)
        except (FanyiError, OSError) as error:
            log.warning("The chosen model is refused, and an earlier one serves. %s", error)
            return False
        return True

    def refresh(self) -> None:
        now = time.monotonic()
        if now - self.forgot_at > FORGET_EVERY_SECONDS:
            self.forgot_at = now
            self.translator.forget()
        if self.characters_since_trim > TRIM_AFTER_CHARACTERS:
            self.characters_since_trim = 0
            release_free_memory()
        try:
            wanted = self.store.lineage()[0]
        except FanyiError:
            return  # `fanyi models` and `fanyi doctor` say why
        # A refused model is tried again, since it may have been half copied.
        if wanted != self.folder and (wanted != self.wanted or now - self.tried_at > RETRY_SECONDS):
            self.tried_at = now
            self.try_to_load(wanted)
        self.wanted = wanted

    def translate(self, requests: Sequence[Request], pause: Pause = no_pause) -> list[Translation]:
        self.characters_since_trim += sum(len(request.text) for request in requests)
        return self.translator.translate(requests, pause)
