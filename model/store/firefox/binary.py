"""Reads the arrays of a model file in Marian's binary format, believing none of its sizes.

All is little-endian. It starts with a version and a count. Each item then has a header of four
numbers; then come all names, all shapes, some padding, and all data.
"""

import io
import math
import struct
from typing import BinaryIO, NamedTuple

import numpy as np

from model.decoding.protocols import Floats

FLOAT32, TEXT, INT8 = 0x404, 0x101, 0x4101
CONFIGURATION = "special:model.yml"
MAX_ITEMS, MAX_NAME_BYTES, MAX_RANK = 10_000, 256, 4


class FormatError(Exception):
    """Its message says what is wrong with the file."""


class Header(NamedTuple):
    name_bytes: int
    kind: int
    rank: int
    data_bytes: int


class ModelFile(NamedTuple):
    configuration: bytes  # YAML
    arrays: dict[str, Floats]  # a layer's matrix is [in, out]


class Reader:
    def __init__(self, file: BinaryIO) -> None:
        self.file, self.size = file, file.seek(0, io.SEEK_END)
        file.seek(0)

    def take(self, count: int) -> bytes:
        if count > self.size - self.file.tell():
            raise FormatError("it is cut short")
        return self.file.read(count)

    def numbers(self, count: int, code: str = "Q") -> tuple[int, ...]:
        layout = struct.Struct(f"<{count}{code}")
        return layout.unpack(self.take(layout.size))


def read_model_file(file: BinaryIO) -> ModelFile:
    reader = Reader(file)
    version, count = reader.numbers(2)
    if version != 1 or count > MAX_ITEMS:
        raise FormatError("it is not in Marian's binary format")
    headers = [Header(*reader.numbers(4)) for _ in range(count)]
    if any(h.name_bytes > MAX_NAME_BYTES or h.rank > MAX_RANK for h in headers):
        raise FormatError("its list of contents is damaged")
    names = [reader.take(h.name_bytes).rstrip(b"\0").decode(errors="replace") for h in headers]
    shapes = [reader.numbers(header.rank, "i") for header in headers]
    reader.take(*reader.numbers(1))
    configuration, arrays = b"", {}
    for name, header, shape in zip(names, headers, shapes, strict=True):
        data = reader.take(header.data_bytes)
        if name == CONFIGURATION:
            configuration = data.rstrip(b"\0")
        elif not name.endswith("QuantMultA"):  # Fanyi measures its own ranges
            arrays[name] = decode_array(name, header.kind, shape, data)
    return ModelFile(configuration, arrays)


def decode_array(name: str, kind: int, shape: tuple[int, ...], data: bytes) -> Floats:
    size = math.prod(shape)
    needed = {FLOAT32: 4 * size, INT8: size + 4}.get(kind)
    if needed is None:
        raise FormatError(f"{name!a} has a type of number that Fanyi doesn't know")
    if min(shape, default=1) < 1 or needed > len(data):
        raise FormatError(f"{name!a} has less data than its shape needs")
    if kind == FLOAT32:
        return np.frombuffer(data, "<f4", size).reshape(shape)
    (divisor,) = struct.unpack_from("<f", data, size)
    if not 1e-20 < divisor < 1e20:
        raise FormatError(f"{name!a} has no usable scale")
    values: Floats = np.divide(np.frombuffer(data, np.int8, size), divisor, dtype=np.float32)
    # Embeddings are stored as they are declared, and other matrices the other way round.
    return values.reshape(shape) if name.endswith("Wemb") else values.reshape(shape[::-1]).T
