"""`fanyi backup` and `fanyi restore`: what is in Redis and the stored models, as one zip."""

import os
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import IO, Annotated

import typer

from cli.files.destination import STDOUT
from cli.local_queue import require_queue
from model.archives import DAMAGE
from model.errors import FanyiError
from model.files import flush_to_disk, plain_write_errors
from worker.queues.connection import TRANSFER_SECONDS, connect, plain_errors
from worker.queues.servers import NO_ROOM
from worker.queues.snapshot import restore_snapshot, stored_keys, take_snapshot
from worker.settings import Settings, load_settings

VERSION = b"1"
VERSION_NAME, REDIS_NAME, MODELS = "fanyi-backup-version", "redis.jsonl", "models"

FileArgument = Annotated[str, typer.Argument(help="A zip file, or - for a pipe.")]
ReplaceOption = Annotated[bool, typer.Option("--force", help="Replace what is there.")]


def backup(file: FileArgument, force: ReplaceOption = False) -> None:
    """Save the settings, glossaries, memories, jobs and models, while Fanyi runs."""
    settings, path = load_settings(), Path(file)
    if file == STDOUT:
        write_backup(sys.stdout.buffer, settings)
        return
    if os.path.lexists(path) and not force:
        raise FanyiError(f"{path} exists; use --force to overwrite it.")
    # The temporary file is for its owner alone, and so is the backup that it becomes.
    with plain_write_errors(path), tempfile.TemporaryDirectory(dir=path.resolve().parent) as folder:
        (temporary := Path(folder) / "backup").touch(0o600)
        with temporary.open("wb") as output:
            write_backup(output, settings)
        flush_to_disk(temporary)
        temporary.replace(path.resolve())
    print(path)


@plain_errors(NO_ROOM)
def write_backup(output: IO[bytes], settings: Settings) -> None:
    lines = list(take_snapshot(connect(require_queue(settings), TRANSFER_SECONDS)))
    home = settings.fanyi_home
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(VERSION_NAME, VERSION)
        archive.writestr(REDIS_NAME, "\n".join(lines))
        for path in sorted((home / MODELS).rglob("*")):
            name = path.relative_to(home).as_posix()
            if path.is_file() and "/." not in name:  # a hidden folder is work in progress
                archive.write(path, name)


@plain_errors(NO_ROOM)
def restore(file: FileArgument, force: ReplaceOption = False) -> None:
    """Put a backup into a running Fanyi."""
    settings = load_settings()
    redis, home = connect(require_queue(settings), TRANSFER_SECONDS), settings.fanyi_home
    if stored_keys(redis) and not force:
        raise FanyiError("Fanyi already has settings or jobs here; use --force to replace them.")
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=home) as folder:
        unpacked = unpack(file, Path(folder))
        with (unpacked / REDIS_NAME).open("rb") as lines:
            restore_snapshot(redis, lines)
        (home / MODELS).mkdir(exist_ok=True)
        # The folders go first, so that no worker is told to serve a model that is not there yet.
        for path in sorted((unpacked / MODELS).glob("*"), key=Path.is_file):
            if path.is_dir():
                shutil.rmtree(home / MODELS / path.name, ignore_errors=True)
            shutil.move(path, home / MODELS / path.name)
    print("The backup is restored.")


def unpack(file: str, folder: Path) -> Path:
    """All of it is checked before anything is changed."""
    source = folder / "piped.zip" if file == STDOUT else Path(file)
    if file == STDOUT:
        with source.open("wb") as copy:
            shutil.copyfileobj(sys.stdin.buffer, copy)
    with source.open("rb") as content:
        try:
            with zipfile.ZipFile(content) as archive:
                if archive.read(VERSION_NAME) != VERSION:
                    raise FanyiError("That backup is from a later release of Fanyi; upgrade first.")
                if archive.testzip():
                    raise zipfile.BadZipFile
        except (*DAMAGE, KeyError):
            raise FanyiError(f"{file} is not a whole backup of Fanyi.") from None
        with zipfile.ZipFile(content) as archive:
            archive.extractall(folder / "unpacked")
    return folder / "unpacked"
