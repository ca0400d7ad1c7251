"""Reading and writing files, with errors that people can act on."""

import codecs
import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import webencodings

from model.errors import FanyiError, line_error
from model.wording import Phrase, phrase, translatable


def decode_text(
    content: bytes,
    name: str,
    first_line: int = 1,
    encoding: str = "UTF-8",
    advice: str = translatable("save it as UTF-8"),
) -> str:
    """A byte-order mark says the encoding, if there is one."""
    try:
        "".encode(encoding)  # it refuses a codec that is not for text, such as zip
        named = webencodings.Encoding(encoding, codecs.lookup(encoding))
        return str(webencodings.decode(content, named, "strict")[0])
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + first_line
        raise line_error(
            name, line, "this is not {encoding}; {advice}", encoding=encoding, advice=phrase(advice)
        ) from None
    except (LookupError, ValueError):
        raise FanyiError(
            "“{encoding}” is not an encoding that Fanyi knows.", encoding=encoding
        ) from None


def read_bytes(path: Path, max_mebibytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(max_mebibytes * 2**20 + 1)
    except OSError as error:
        raise FanyiError(
            "{path} can't be read: {reason}.", path=path, reason=error.strerror
        ) from None
    check_size(str(path), len(content), max_mebibytes)
    return content


def check_size(name: str | Phrase, size: int, max_mebibytes: int) -> None:
    if size > max_mebibytes * 2**20:
        raise FanyiError(
            "{name} is larger than the limit of {limit} MiB.", name=name, limit=max_mebibytes
        )


def read_text(path: Path, max_mebibytes: int) -> str:
    return decode_text(read_bytes(path, max_mebibytes), str(path))


def column_label(cell: str) -> str | None:
    """What a header cell says its column holds: "source", "target", or None."""
    name = cell.strip().casefold()
    if name in ("source", "source term", "term", "english", "en", "原文", "术语", "英文", "英语"):
        return "source"
    if name in ("target", "target term", "translation", "chinese", "zh", "译文", "翻译", "中文"):
        return "target"
    return None


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def plain_write_errors(place: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason = error.strerror or error
        raise FanyiError("{path} can't be written: {reason}.", path=place, reason=reason) from None


def flush_to_disk(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def write_atomically(path: Path, content: bytes) -> None:
    """After a crash or a full disk, the file is the old one or the new one."""
    temporary = path.with_name(f".{path.name}.new")
    try:
        temporary.write_bytes(content)
        flush_to_disk(temporary)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
