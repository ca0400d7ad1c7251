"""Where a translated file goes. Nothing is overwritten unasked, or left half written."""

import os
import secrets
import sys
from pathlib import Path

from model.errors import FanyiError


class Destination:
    def __init__(self, asked: Path | None, default: Path, force: bool) -> None:
        """Refuses now what would fail after the work is done."""
        self.path = asked / default.name if asked and asked.is_dir() else asked or default
        self.force, self.is_stdout = force, asked == Path("-")
        if self.is_stdout:
            return
        if os.path.lexists(self.path) and not force:
            raise FanyiError(f"{self.path} exists; use --force to overwrite it, or -o for another.")
        if os.path.exists(self.path) and not self.path.is_file():  # noqa: PTH110 (it never raises)
            raise FanyiError(f"{self.path} is not a regular file; for stdout, use -o -.")
        self.write_temporary(b"").unlink()

    def write_temporary(self, content: bytes) -> Path:
        temporary = self.path.with_name(f"fanyi-{secrets.token_hex(4)}{self.path.suffix}")
        try:
            with temporary.open("xb") as file:
                if self.path.exists():  # what replaces a private file is private
                    temporary.chmod(self.path.stat().st_mode)
                file.write(content)
        except OSError as error:
            if os.path.lexists(temporary):
                temporary.unlink()
            raise FanyiError(f"{self.path} can't be written: {error.strerror}.") from None
        return temporary

    def write(self, content: bytes) -> None:
        if self.is_stdout:
            sys.stdout.buffer.write(content)
            return
        temporary = self.write_temporary(content)
        if os.path.lexists(self.path) and not self.force:
            raise FanyiError(
                f"{self.path} appeared meanwhile, so the translation is in {temporary}."
            )
        temporary.replace(self.path)
