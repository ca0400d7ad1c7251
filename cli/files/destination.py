"""Where a translated file goes. Nothing is overwritten unasked, or left half written."""

import os
import secrets
import sys
from pathlib import Path

from model.errors import FanyiError
from model.files import plain_write_errors

STDOUT = "-"


def names_folder(asked: str) -> bool:
    return asked.endswith(("/", os.sep)) or Path(asked).is_dir()


class Destination:
    def __init__(
        self, asked: str | None, default: Path, force: bool, updates: bytes | None = None
    ) -> None:
        """Refuses now what would fail later. `updates` is what the file must still hold then."""
        self.path = (
            Path(asked) / default.name if asked and names_folder(asked) else Path(asked or default)
        )
        self.force, self.updates, self.is_stdout = force, updates, asked == STDOUT
        if self.is_stdout:
            return
        if os.path.lexists(self.path) and not force and updates is None:
            raise FanyiError(f"{self.path} exists; use --force to overwrite it, or -o for another.")
        if os.path.exists(self.path) and not self.path.is_file():  # noqa: PTH110 (it never raises)
            raise FanyiError(f"{self.path} is not a regular file; for stdout, use -o -.")
        if asked and names_folder(asked):
            with plain_write_errors(self.path):
                self.path.parent.mkdir(parents=True, exist_ok=True)
        write_temporary(self.path, b"").unlink()

    def write(self, content: bytes) -> None:
        if self.is_stdout:
            sys.stdout.buffer.write(content)
            sys.stdout.flush()
        else:
            replace_file(self.path, content, self.force, self.updates)


def review_destination(asked: str | None, force: bool) -> Destination | None:
    if asked and os.path.lexists(asked) and not names_folder(asked) and not force:
        raise FanyiError(f"{asked} exists; use --force to overwrite it, or name another.")
    return Destination(asked, Path("review.csv"), force) if asked else None


def replace_file(path: Path, content: bytes, force: bool, updates: bytes | None = None) -> None:
    temporary = write_temporary(path, content)
    with plain_write_errors(path):
        if updates is not None and path.exists() and path.read_bytes() != updates:
            raise FanyiError(f"{path} was edited meanwhile, so the translation is in {temporary}.")
        if updates is None and os.path.lexists(path) and not force:
            raise FanyiError(f"{path} appeared meanwhile, so the translation is in {temporary}.")
        temporary.replace(os.path.realpath(path))


def write_temporary(path: Path, content: bytes) -> Path:
    """Beside the file itself, so that a symbolic link to it stays one."""
    temporary = Path(os.path.realpath(path)).with_name(f"fanyi-{secrets.token_hex(4)}{path.suffix}")
    with plain_write_errors(path):
        try:
            with temporary.open("xb") as file:
                if path.exists():  # what replaces a private file is private
                    temporary.chmod(path.stat().st_mode)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        except OSError:
            if os.path.lexists(temporary):
                temporary.unlink()
            raise
    return temporary
