"""The models in FANYI_HOME, and which of them serves."""

import fcntl
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from model.errors import FanyiError
from model.files import flush_to_disk, plain_write_errors, write_atomically
from model.networks.checkpoint import BUNDLED
from model.store.manifest import verify

BUNDLED_NAME = "bundled"
NAME = re.compile(r"[A-Za-z0-9][\w.-]{0,99}", re.ASCII)


class ServingHistory(BaseModel):
    version: Literal[1] = 1
    history: list[str] = []  # the last one serves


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

    def locate(self, model: Path | None) -> Path:
        """For --model: a folder, else a stored model's name. With neither, the one that serves."""
        if model is None:
            return self.lineage()[0]
        return (
            self.folder(str(model)) if not model.is_dir() and str(model) in self.names() else model
        )

    def history(self) -> list[str]:
        try:
            return ServingHistory.model_validate_json(self.history_file.read_bytes()).history
        except (FileNotFoundError, NotADirectoryError):
            return []
        except (OSError, ValidationError):
            raise FanyiError(
                "{path} can't be read; delete it, then choose with `fanyi models use`.",
                path=self.history_file,
            ) from None

    def lineage(self) -> list[Path]:
        """The chosen model, then each one that served before it."""
        return [*map(self.folder, reversed(self.history())), self.default]

    @contextmanager
    def changing(self) -> Iterator[list[str]]:
        """Yields the history to edit. Readers see the old one or the new, never a part."""
        with plain_write_errors(self.root):
            self.root.mkdir(parents=True, exist_ok=True)
            with (self.root / ".lock").open("w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                history = self.history()
                yield history
                write_atomically(
                    self.history_file, ServingHistory(history=history).model_dump_json().encode()
                )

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

    def use(self, name: str) -> None:
        with self.changing() as history:
            if self.require(name) != BUNDLED:
                verify(self.folder(name))
            if history[-1:] != [name]:
                history.append(name)

    def rollback(self) -> Path:
        """Returns the model that serves now."""
        with self.changing() as history:
            if not history:
                raise FanyiError("There is nothing to roll back: no model has been chosen.")
            history.pop()
            if history and history[-1] != BUNDLED_NAME:
                verify(self.folder(history[-1]))
        return self.lineage()[0]

    def delete(self, name: str) -> None:
        with self.changing() as history:
            if self.require(name) == BUNDLED or history[-1:] == [name]:
                raise FanyiError("The bundled model and the one that serves can't be deleted.")
            history[:] = [earlier for earlier in history if earlier != name]
            shutil.rmtree(self.folder(name))
