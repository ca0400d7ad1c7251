"""The range of each linear layer's input, which lets a model be served in 8 bits."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, FiniteFloat, ValidationError

from model.files import file_hash
from model.networks.checkpoint import WEIGHTS, CheckpointError

FILE = "ranges.json"
Ranges = dict[str, tuple[FiniteFloat, FiniteFloat]]


class StoredRanges(BaseModel):
    version: Literal[1] = 1
    weights: str  # their SHA-256
    ranges: Ranges


def read_ranges(folder: Path) -> Ranges:
    """Empty if there are none for these very weights."""
    if not (folder / FILE).exists():
        return {}
    try:
        stored = StoredRanges.model_validate_json((folder / FILE).read_bytes())
    except ValidationError:
        raise CheckpointError(folder, f"{FILE} is damaged, or from a later release") from None
    return stored.ranges if stored.weights == file_hash(folder / WEIGHTS) else {}


def write_ranges(folder: Path, ranges: Ranges) -> None:
    stored = StoredRanges(weights=file_hash(folder / WEIGHTS), ranges=ranges)
    (folder / FILE).write_text(stored.model_dump_json() + "\n")
