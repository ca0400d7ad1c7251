"""The models in FANYI_HOME, and which of them serves each language."""

import fcntl
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, TypeAdapter, ValidationError

from model.errors import FanyiError
from model.files import flush_to_disk, plain_write_errors, write_atomically
from model.language import Language
from model.networks.checkpoint import BUNDLED, CheckpointError
from model.store.manifest import read_manifest, verify

BUNDLED_NAME = "bundled"
NAME = re.compile(r"[A-Za-z0-9][\w.-]{0,99}", re.ASCII)


Choice = dict[Language, str]  # the model that was chosen to write each of these languages


class ServingHistory(BaseModel):
    version: Literal[2] = 2
    history: list[Choice] = []  # for each language, the last one that names it serves
    operator_has_chosen: bool = False  # from then on, Fanyi starts no upgrade by itself

    def names(self, into: Language) -> list[str]:
        """The latest first."""
        return [choice[into] for choice in reversed(self.history) if into in choice]


class ServingHistoryV1(BaseModel):
    version: Literal[1]
    history: list[str]


STORED_HISTORY = TypeAdapter[ServingHistory | ServingHistoryV1](ServingHistory | ServingHistoryV1)


class ModelStore:
    def __init__(self, home: Path, default: Path = BUNDLED) -> None:
        """`default` serves until a model is chosen."""
        self.home, self.root, self.default = home, home / "models", default
        self.history_file = self.root / "serving.json"

    def names(self) -> list[str]:
        folders = (path for path in self.root.glob("*") if path.is_dir())
        return [BUNDLED_NAME, *sorted(path.name for path in folders if NAME.fullmatch(path.name))]

    def folder(self, name: str) -> Path:
        return BUNDLED if name == BUNDLED_NAME else self.root / name

    def locate(self, model: Path | None) -> dict[Language, Path]:
        """For --model: a folder, else a stored model's name. With neither, those that serve."""
        if model is None:
            return {into: self.lineage(into)[0] for into in Language}
        is_stored = not model.is_dir() and str(model) in self.names()
        return dict.fromkeys(Language, self.folder(str(model)) if is_stored else model)

    def read_history(self) -> ServingHistory:
        try:
            stored = STORED_HISTORY.validate_json(self.history_file.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return ServingHistory()
        except (OSError, ValidationError):
            raise FanyiError(
                "{path} can't be read; delete it, then choose with `fanyi models use`.",
                path=self.history_file,
            ) from None
        if isinstance(stored, ServingHistory):
            return stored
        choices = [self.choice_in_version_1(name) for name in stored.history]
        return ServingHistory(history=choices, operator_has_chosen=bool(choices))

    def choice_in_version_1(self, name: str) -> Choice:
        """There, the bundled model served the language that the chosen one lacked."""
        try:
            languages = read_manifest(self.folder(name)).languages
        except CheckpointError:
            languages = list(Language)
        return {into: name if into in languages else BUNDLED_NAME for into in Language}

    def lineage(self, into: Language) -> list[Path]:
        """The model chosen to write that language, then each one that served before it."""
        return [*map(self.folder, self.read_history().names(into)), self.default]

    @contextmanager
    def changing(self) -> Iterator[ServingHistory]:
        """Yields the history to edit. Readers see the old one or the new, never a part."""
        with plain_write_errors(self.root):
            self.root.mkdir(parents=True, exist_ok=True)
            with (self.root / ".lock").open("w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                history = self.read_history()
                yield history
                history.history = [choice for choice in history.history if choice]
                write_atomically(self.history_file, history.model_dump_json().encode())

    def require(self, name: str) -> Path:
        if name not in self.names():
            raise FanyiError(
                "There is no model named “{name}”; see `fanyi models list`.", name=name
            )
        return self.folder(name)

    def check_is_free(self, name: str) -> None:
        if not NAME.fullmatch(name) or name == self.history_file.name:
            raise FanyiError("A model's name may have 100 letters, digits, dots and hyphens.")
        if name in self.names():
            raise FanyiError("There is already a model named “{name}”.", name=name)

    def add(self, name: str, staging: Path) -> None:
        """Moves a finished folder, on the same disk, into the store."""
        with self.changing():
            self.check_is_free(name)
            for path in [*staging.iterdir(), staging]:
                flush_to_disk(path)
            staging.rename(self.folder(name))

    def use(self, name: str, languages: Sequence[Language] = (), by_operator: bool = True) -> None:
        """By default for every language that the model writes."""
        with self.changing() as stored:
            written = verify(self.require(name)).languages
            for into in languages:
                if into not in written:
                    raise FanyiError("{name} doesn't translate into {into}.", name=name, into=into)
            chosen = (into for into in languages or written if stored.names(into)[:1] != [name])
            stored.history.append(dict.fromkeys(chosen, name))
            stored.operator_has_chosen |= by_operator

    def rollback(self, into: Language | None = None) -> None:
        """Undoes the last choice, or the last one for that language."""
        with self.changing() as stored:
            choices = [choice for choice in stored.history if not into or into in choice]
            if not choices:
                raise FanyiError("There is nothing to roll back: no model has been chosen.")
            for language in [into] if into else list(choices[-1]):
                del choices[-1][language]
                earlier = stored.names(language)
                if earlier and earlier[0] != BUNDLED_NAME:
                    verify(self.folder(earlier[0]))
            stored.operator_has_chosen = True

    def delete(self, name: str) -> None:
        with self.changing() as stored:
            serves = any(stored.names(into)[:1] == [name] for into in Language)
            if self.require(name) == BUNDLED or serves:
                raise FanyiError("The bundled model and the one that serves can't be deleted.")
            stored.history = [
                {into: chosen for into, chosen in choice.items() if chosen != name}
                for choice in stored.history
            ]
            shutil.rmtree(self.folder(name))
