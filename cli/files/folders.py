"""A folder goes through a job as a zip, and comes back as a folder."""

import io
import os
import shutil
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

from cli.files.destination import STDOUT, replace_file
from model.archives import MAX_ENTRIES, write_zip
from model.errors import FanyiError
from model.files import check_size, plain_write_errors, read_bytes
from model.wording import Phrase, verbatim
from worker.formats.kinds import SUFFIXES, suffix_of
from worker.queues.bulk.options import Options
from worker.queues.bulk.summary import UNKNOWN_KIND


@dataclass
class Folder:
    """Only the files that may be translated are read. The others are copied at the end."""

    path: Path
    texts: dict[str, bytes] = field(default_factory=dict)
    skipped: dict[str, Phrase] = field(default_factory=dict)
    to_copy: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, path: Path, limits: Options, leave_out: Path | None = None) -> "Folder":
        folder, size, waiting = cls(path), 0, [path]
        while waiting:
            for child in sorted(waiting.pop().iterdir()):
                name = child.relative_to(path).as_posix()
                if child.is_symlink() or not (child.is_file() or child.is_dir()):
                    folder.skipped[name] = verbatim("It is a link or a device, so it is left out.")
                elif child.is_dir() and child.name.startswith("."):
                    folder.skipped[name] = verbatim("It is a hidden folder, so it is left out.")
                elif child.is_file():
                    size += folder.add(name, limits.max_mebibytes)
                elif not leave_out or child.resolve() != leave_out.resolve():
                    waiting.append(child)
                check_size(f"The text in {path}", size, limits.max_unpacked_mebibytes)
                if len(folder.texts) + len(folder.skipped) > MAX_ENTRIES:
                    raise FanyiError(f"{path} has more than the limit of {MAX_ENTRIES:,} files.")
        return folder

    def add(self, name: str, max_mebibytes: int) -> int:
        """Returns how many bytes were read."""
        try:
            if suffix_of(name) not in SUFFIXES or not name.isprintable():
                raise FanyiError(UNKNOWN_KIND)
            self.texts[name] = read_bytes(self.path / name, max_mebibytes)
        except FanyiError as error:
            self.skipped[name] = error.phrase
            self.to_copy += [name] if os.access(self.path / name, os.R_OK) else []
        return len(self.texts.get(name, b""))

    def zipped(self) -> bytes:
        return write_zip(self.texts.items())


class FolderDestination:
    is_stdout = False

    def __init__(
        self,
        asked: str | None,
        default: Path,
        force: bool,
        source: Folder | None = None,
        updates: Folder | None = None,
    ) -> None:
        self.path, self.force = Path(asked or default), force
        self.source, self.updates = source, updates
        if asked == STDOUT or (os.path.lexists(self.path) and not self.path.is_dir()):
            raise FanyiError("A folder's translation is a folder, so -o must name one.")
        if self.path.is_dir() and any(self.path.iterdir()) and not (force or updates):
            raise FanyiError(
                f"{self.path} is not empty; use --update or --force, or -o for another."
            )

    def place(self, name: str) -> Path:
        path = self.path / name
        if not path.resolve().is_relative_to(self.path.resolve()):
            raise FanyiError(f"{path} leads outside {self.path}, so it is not written.")
        with plain_write_errors(path):
            path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def write(self, content: bytes) -> None:
        old = self.updates.texts if self.updates else {}
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for name in archive.namelist():
                if (new := archive.read(name)) != old.get(name):
                    replace_file(self.place(name), new, self.force, old.get(name))
        for name in self.source.to_copy if self.source else []:
            assert self.source
            path, original = self.place(name), self.source.path / name
            if not path.exists() or (
                self.force and not self.updates and not path.samefile(original)
            ):
                with plain_write_errors(path):
                    shutil.copy(original, path)
