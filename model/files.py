"""Reading the files that people hand us."""

from pathlib import Path

from model.errors import FanyiError


def decode_text(content: bytes, name: str, first_line: int = 1) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + first_line
        raise FanyiError(f"{name}, line {line}: this is not UTF-8; save it as UTF-8.") from None


def read_text(path: Path, max_mebibytes: int) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(max_mebibytes * 2**20 + 1)
    except OSError as error:
        raise FanyiError(f"{path} can't be read: {error.strerror}.") from None
    if len(content) > max_mebibytes * 2**20:
        raise FanyiError(f"{path} is larger than the limit of {max_mebibytes} MiB.")
    return decode_text(content, str(path))


def column_label(cell: str) -> str | None:
    """What a header cell says its column holds: "source", "target", or None."""
    name = cell.strip().casefold()
    if name in ("source", "source term", "term", "english", "en", "原文", "术语", "英文", "英语"):
        return "source"
    if name in ("target", "target term", "translation", "chinese", "zh", "译文", "翻译", "中文"):
        return "target"
    return None
