"""Reads zip files that may lie about their sizes, and writes them again."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from model.errors import FanyiError
from model.files import check_size
from model.wording import phrase

SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
MAX_ENTRIES = 20_000
# Text packs to a tenth or so. Past this ratio, a large file was made to fill the memory.
MAX_RATIO, ANY_RATIO_BYTES = 100, 16 * 2**20
READ_BYTES = 4096  # zipfile unpacks all that it reads of an LZMA stream, so it reads little
UTF8_NAME = 0x800
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    RuntimeError,
    EOFError,
    ValueError,
    OSError,
)


class Archive:
    def __init__(self, content: bytes, name: str, max_mebibytes: int) -> None:
        self.name = name
        with self.plain_errors():
            self.zip = zipfile.ZipFile(io.BytesIO(content))
        self.entries = {entry.filename: entry for entry in self.zip.infolist()}
        self.size = sum(entry.file_size for entry in self.entries.values())
        if len(self.entries) > MAX_ENTRIES:
            raise FanyiError(
                "{name} has more than the limit of {limit:,} files.", name=name, limit=MAX_ENTRIES
            )
        check_size(phrase("{name}, unpacked,", name=name), self.size, max_mebibytes)
        if self.size > max(ANY_RATIO_BYTES, MAX_RATIO * len(content)):
            raise FanyiError(
                "{name} unpacks to more than the limit of {limit} times its size.",
                name=name,
                limit=MAX_RATIO,
            )

    @contextmanager
    def plain_errors(self) -> Iterator[None]:
        try:
            yield
        except (*DAMAGE, MemoryError):
            raise FanyiError("{name} is a damaged or encrypted zip file.", name=self.name) from None

    def read(self, path: str) -> bytes:
        """Never more than the entry's header says; then its checksum fails."""
        if self.entries[path].compress_type == zipfile.ZIP_BZIP2:  # a few bytes can make gigabytes
            raise FanyiError("{name} is packed with bzip2; zip it the usual way.", name=self.name)
        with self.plain_errors(), self.zip.open(self.entries[path]) as file:
            return b"".join(iter(lambda: file.read(READ_BYTES), b""))

    def header(self, path: str, new_path: str | None = None) -> zipfile.ZipInfo:
        """For writing that entry to another zip."""
        old = self.entries[path]
        kind = zipfile.ZipInfo if old.flag_bits & UTF8_NAME else LegacyHeader
        header = kind(new_path or path, old.date_time)
        header.external_attr, header.create_system = old.external_attr, old.create_system
        return header


class LegacyHeader(zipfile.ZipInfo):
    """Its name keeps its bytes. Nothing says their encoding, which on Chinese Windows is GBK."""

    def _encodeFilenameFlags(self) -> tuple[bytes, int]:  # noqa: N802 (zipfile's name)
        return self.filename.encode("cp437"), self.flag_bits


def write_zip(files: Iterable[tuple[zipfile.ZipInfo | str, bytes]]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for header, content in files:
            archive.writestr(header, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
