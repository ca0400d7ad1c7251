"""The files or folders that `fanyi bulk` was named, read once at its start."""

from pathlib import Path

from cli.files.destination import STDOUT, Destination, names_folder
from cli.files.folders import Folder, FolderDestination
from model.errors import FanyiError
from model.files import read_bytes
from model.text.glossary import Term
from model.text.memory.entries import MemoryEntry
from worker.queues.bulk.job import Inputs
from worker.queues.bulk.options import Options


class JobFiles:
    def __init__(
        self,
        path: Path,
        output: str | None,
        force: bool,
        update: bool,
        previous_source: Path | None,
        limits: Options,
    ) -> None:
        if previous_source and not update:
            raise FanyiError("--previous-source goes with --update.")
        if update and (
            not output or output == STDOUT or (names_folder(output) and not path.is_dir())
        ):
            raise FanyiError("--update needs -o to name the earlier translation.")
        self.path, self.output, self.force, self.limits = path, output, force, limits
        self.source = self.read(path, Path(output) if output else None)
        # The first run of a script that always updates has nothing to keep.
        self.previous = (
            self.read(Path(output)) if update and output and Path(output).exists() else None
        )
        self.previous_source = self.read(previous_source) if previous_source else None

    def read(self, path: Path, leave_out: Path | None = None) -> Folder | bytes:
        if not self.path.is_dir():
            return read_bytes(path, self.limits.max_mebibytes)
        if not path.is_dir():
            raise FanyiError(f"{self.path} is a folder, so {path} must be one too.")
        return Folder.read(path, self.limits, leave_out)

    def inputs(self, terms: tuple[Term, ...], memory: list[MemoryEntry]) -> Inputs:
        content, previous, previous_source = (
            given.zipped() if isinstance(given, Folder) else given
            for given in (self.source, self.previous, self.previous_source)
        )
        return Inputs(content or b"", terms, memory, previous, previous_source)

    def destination(self, name: str) -> Destination | FolderDestination:
        """`name` is what the output is called, unless -o says."""
        previous = self.previous
        if isinstance(self.source, Folder):
            default = self.path.resolve().with_name(name)
            old = previous if isinstance(previous, Folder) else None
            return FolderDestination(self.output, default, self.force, self.source, old)
        updates = previous if isinstance(previous, bytes) else None
        return Destination(self.output, self.path.with_name(name), self.force, updates)
